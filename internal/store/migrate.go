package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/study"
)

// This file has all that is needed only for the results of the first release.

// FormerNames has the name of each data file, by the one that it had in the first release. That hashed
// the centred numbers, so it depends on the processor.
func FormerNames(files data.Files) map[string]string {
	names := map[string]string{}
	for name, f := range files {
		if f.Linked.Blocks() != nil { // That release read no blocks.
			continue
		}
		var numbers []byte
		for _, v := range slices.Concat(f.Linked.X.RawMatrix().Data, f.Linked.Y.RawMatrix().Data, f.XScale, f.YScale) {
			numbers = binary.LittleEndian.AppendUint32(numbers, math.Float32bits(float32(v)))
		}
		hash := sha256.Sum256(numbers)
		names[fmt.Sprintf("%s#%x", name[:strings.LastIndexByte(name, '#')], hash[:6])] = name
	}
	return names
}

// WithClaimSettings takes alpha and the sizes from the study file, if the run did not store them.
// It returns a note if it does. It reads no data file.
func (run Run) WithClaimSettings(spec study.Spec) (completed Run, note string, err error) {
	if run.Alpha != 0 {
		return run, "", nil
	}
	spec.Grids = slices.DeleteFunc(slices.Clone(spec.Grids), func(g study.Grid) bool { return g[data.FileAxis] != nil })
	s, err := spec.Resolve()
	if err != nil {
		return run, "", err
	}
	run.Alpha = s.Alpha
	for _, cell := range run.Cells {
		// A flag may have made the cell. Taking its sizes as plain numbers never joins it to a wrong curve.
		run.Sizes = append(run.Sizes, cmp.Or(s.WrittenSizes(cell), cell.With(data.N, "").String()))
	}
	return run, "these verdicts use the file's alpha, since this run did not store its own", nil
}
