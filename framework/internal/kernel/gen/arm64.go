package main

import (
	"fmt"
	"strings"
)

// The sums come first among the vector registers. V24 to V27 hold a row of B, and the others values of A.
// tiles_arm64.h lists the general registers.
const (
	firstOfB = 24
	firstOfA = 28
	group    = 4 // One instruction loads up to so many vectors.
)

func (k kernel) writeARM64() {
	fmt.Fprintf(k.out, "\nTEXT ·%s(SB), NOSPLIT, $0-144\n", k.symbol())
	k.line("LOAD_ARGUMENTS")
	if !k.double {
		k.tiles("whole", false)
		return
	}
	// There are no masked loads, so an odd last column has a loop of its own.
	k.line("MOVD t_laneBits+104(FP), R10\n\tTBZ $1, R10, oddTile")
	k.tiles("whole", false)
	k.tiles("odd", true)
}

func (k kernel) tiles(label string, odd bool) {
	fmt.Fprintf(k.out, "%sTile:\n", label)
	for i := range k.height * k.width {
		k.line("VMOVI $0, V%d.B16", i)
	}
	k.line("ADD R16, R0, R4")
	for row := 1; row < k.height; row++ {
		k.line("ADD R12, R%d, R%d", 3+row, 4+row)
	}
	k.line("FIRST_STEP(%sSecond)", label)
	for _, half := range []string{"First", "Second"} {
		fmt.Fprintf(k.out, "%s%s:\n", label, half)
		k.neonStep(odd)
	}
	k.line("CBNZ R10, %sFirst", label)
	k.neonFinish(odd)
	k.line("NEXT_TILE(%sTile)", label)
	k.line("RET")
}

// neonStep adds one column of A times one row of B.
func (k kernel) neonStep(odd bool) {
	if k.width > group { // This is one row of a whole panel, whose rows follow each other.
		k.line("FMOVS (R4)(R10), F%d", firstOfA)
		for first := 0; first < k.width; first += group {
			k.line("VLD1.P %d(R11), %s", group*k.bytes, vectors(firstOfB, group))
			for col := range group {
				k.multiplyAdd(first+col, firstOfB+col, firstOfA)
			}
		}
		k.line("ADD R13, R10")
		return
	}
	k.loadRow("R14", odd)
	for row := range k.height {
		value := firstOfA + row%group
		k.line("FMOV%s (R%d)(R10), F%d", k.precision(), 4+row, value)
		for col := range k.width {
			k.multiplyAdd(row*k.width+col, firstOfB+col, value)
		}
	}
	k.line("ADD R13, R10")
}

// loadRow reads the row at R11, and then moves on by the stride, if one is named.
func (k kernel) loadRow(stride string, odd bool) {
	whole := k.width
	if odd {
		whole--
		k.line("FMOVD %d(R11), F%d", whole*k.bytes, firstOfB+whole)
	}
	switch {
	case whole > 0 && stride != "":
		k.line("VLD1.P (R11)(%s), %s", stride, vectors(firstOfB, whole))
	case whole > 0:
		k.line("VLD1 (R11), %s", vectors(firstOfB, whole))
	case stride != "":
		k.line("ADD %s, R11", stride)
	}
}

func (k kernel) neonFinish(odd bool) {
	k.line("MOVD R2, R11")
	if k.double {
		k.line("FMOVD t_sign+96(FP), F%d", firstOfA)
	}
	for row := range k.height {
		if !k.double {
			for first := 0; first < k.width; first += group {
				k.line("ADD $%d, R11, R10", first*k.bytes)
				k.line("VST1 %s, (R10)", vectors(row*k.width+first, group))
			}
			k.line("ADD R15, R11")
			continue
		}
		k.loadRow("", odd)
		for col := range k.width {
			k.multiplyAdd(firstOfB+col, row*k.width+col, firstOfA)
			size := "Q"
			if odd && col == k.width-1 {
				size = "D"
			}
			k.line("FMOV%s F%d, %d(R11)", size, firstOfB+col, col*k.bytes)
		}
		k.line("ADD R15, R11")
	}
}

// multiplyAdd is FMLA by the first element of the last register, which Go's assembler lacks.
func (k kernel) multiplyAdd(sum, vector, scalar int) {
	code, lanes := 0x4f801000, "4S"
	if k.double {
		code, lanes = 0x4fc01000, "2D"
	}
	k.line("WORD $%#x // FMLA V%d.%s, V%d.%[3]s, V%[5]d.%s[0]", code|scalar<<16|vector<<5|sum, sum, lanes, vector, scalar, k.precision())
}

func vectors(first, count int) string {
	var names []string
	for i := range count {
		names = append(names, fmt.Sprintf("V%d.D2", first+i))
	}
	return "[" + strings.Join(names, ", ") + "]"
}
