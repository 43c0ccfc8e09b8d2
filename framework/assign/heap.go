package assign

import "math"

// heap is a priority queue of small integers, in which the lower wins a tie. Keys
// stay readable after their items leave, until clear.
type heap struct {
	items   []heapItem
	keys    []float64 // by id
	slots   []int32   // by id, its place in items
	touched []int32   // the ids that clear must reset
}

type heapItem struct {
	key float64
	id  int32
}

func (a heapItem) before(b heapItem) bool { return a.key < b.key || a.key == b.key && a.id < b.id }

func (h *heap) reset(size int) {
	h.items, h.touched = h.items[:0], h.touched[:0]
	h.keys = filled(h.keys, size, math.Inf(1))
	h.slots = filled(h.slots, size, unassigned)
}

func (h *heap) clear() {
	for _, id := range h.touched {
		h.keys[id] = math.Inf(1)
		h.slots[id] = unassigned
	}
	h.items, h.touched = h.items[:0], h.touched[:0]
}

// set adds an item, or lowers the key of one that is queued.
func (h *heap) set(id int32, key float64) {
	if math.IsInf(h.keys[id], 1) {
		h.touched = append(h.touched, id)
	}
	h.keys[id] = key
	item := heapItem{key, id}
	slot := int(h.slots[id])
	if slot == unassigned {
		slot = len(h.items)
		h.items = append(h.items, item)
	}
	for slot > 0 {
		parent := (slot - 1) / 2
		if !item.before(h.items[parent]) {
			break
		}
		h.place(slot, h.items[parent])
		slot = parent
	}
	h.place(slot, item)
}

func (h *heap) pop() (id int32, key float64) {
	top, last := h.items[0], h.items[len(h.items)-1]
	h.items = h.items[:len(h.items)-1]
	slot := 0
	for child := 1; child < len(h.items); child = 2*slot + 1 {
		if child+1 < len(h.items) && h.items[child+1].before(h.items[child]) {
			child++
		}
		if !h.items[child].before(last) {
			break
		}
		h.place(slot, h.items[child])
		slot = child
	}
	if len(h.items) > 0 {
		h.place(slot, last)
	}
	h.slots[top.id] = unassigned
	return top.id, top.key
}

func (h *heap) place(slot int, item heapItem) {
	h.items[slot] = item
	h.slots[item.id] = int32(slot)
}
