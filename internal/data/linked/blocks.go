package linked

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
)

func (d *Data) readBlocks(s selection) (err error) {
	d.Blocks, err = d.readLabels(s, "blocks")
	if d.Blocks == nil {
		return err
	}
	d.BlockBy = strings.Join(picked(s.Names, s.columns), ",")
	d.noteBlocks()
	return nil
}

func (d *Data) readClusters(s selection) error {
	clusters, err := d.readLabels(s, "clusters")
	return cmp.Or(err, d.setClusters(clusters))
}

// readLabels gives one number to the rows that agree in every chosen column. It is nil if there is none.
func (d *Data) readLabels(s selection, groups string) (labels []int, err error) {
	for _, column := range s.columns {
		found, err := d.findLevels(s.Table, column, len(d.Used))
		if err != nil {
			return nil, err
		}
		d.noteSpellings(s.Names[column], found, groups)
		labels = crossed(labels, data.Numbered(found.keys))
	}
	return labels, nil
}

// noteSpellings warns of one number written in two ways, which may be one group or two.
func (d *Data) noteSpellings(name string, found levels, groups string) {
	spellingOf := map[float64]string{}
	for _, key := range found.keys {
		number, err := strconv.ParseFloat(key, 64)
		if err != nil || len(key) > exactDigits {
			continue
		}
		if other, seen := spellingOf[number]; seen && other != key {
			d.notef("%s has both %q and %q, which count as two %s", name, other, key, groups)
			return
		}
		spellingOf[number] = key
	}
}

// exactDigits is the length up to which different numbers are different floats.
const exactDigits = 15

func (d *Data) noteBlocks() {
	sizes := make([]int, slices.Max(d.Blocks)+1)
	for _, block := range d.Blocks {
		sizes[block]++
	}
	alone := 0
	for _, size := range sizes {
		if size == 1 {
			alone++
		}
	}
	text := "blocks by " + d.BlockBy + ": " + strconv.Itoa(len(sizes))
	if alone == 0 {
		ends := slices.Compact([]string{strconv.Itoa(slices.Min(sizes)), strconv.Itoa(slices.Max(sizes))})
		d.notef("%s, of %s rows", text, strings.Join(ends, " to "))
		return
	}
	d.notef("%s, of up to %d rows; %d are alone in their block, so any wrong partner of theirs is not in the file",
		text, slices.Max(sizes), alone)
}
