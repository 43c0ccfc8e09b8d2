package assign

import "math"

// heap is a priority queue of small integers, in which the lower wins a tie. Keys
// stay readable after their items leave, until clear.
type heap struct {
	items   []heapItem
	keys    []float64
	slots   []int32
	touched []int32
}

type heapItem struct {
	key float64
	id  int32
}

func (a heapItem) before(b heapItem) bool { return a.key < b.key || a.key == b.key && a.id < b.id }

func (h *heap) reset(size int) {
	h.items, h.touched = h.items[:0], h.touched[:0]
	h.keys, h.slots = filled(h.keys, size, math.Inf(1)), filled(h.slots, size, unassigned)
}

func (h *heap) clear() {
	for _, id := range h.touched {
		h.keys[id], h.slots[id] = math.Inf(1), unassigned
	}
	h.items, h.touched = h.items[:0], h.touched[:0]
}

// set adds an item, or lowers the key of one that is queued.
func (h *heap) set(id int32, key float64) {
	if math.IsInf(h.keys[id], 1) {
		h.touched = append(h.touched, id)
	}
	item, slot := heapItem{key, id}, int(h.slots[id])
	if h.keys[id] = key; slot == unassigned {
		slot, h.items = len(h.items), append(h.items, item)
	}
	for ; slot > 0 && item.before(h.items[(slot-1)/2]); slot = (slot - 1) / 2 {
		h.place(slot, h.items[(slot-1)/2])
	}
	h.place(slot, item)
}

func (h *heap) pop() (id int32, key float64) {
	top, last := h.items[0], h.items[len(h.items)-1]
	h.items = h.items[:len(h.items)-1]
	slot := 0
	for child := 1; child < len(h.items); slot, child = child, 2*child+1 {
		if child+1 < len(h.items) && h.items[child+1].before(h.items[child]) {
			child++
		}
		if !h.items[child].before(last) {
			break
		}
		h.place(slot, h.items[child])
	}
	if len(h.items) > 0 {
		h.place(slot, last)
	}
	h.slots[top.id] = unassigned
	return top.id, top.key
}

func (h *heap) place(slot int, item heapItem) { h.items[slot], h.slots[item.id] = item, int32(slot) }
