#include "textflag.h"
#include "neon_arm64.h"

// ADD_PRODUCT adds the product of two registers to a sum, and spoils the first.
#define ADD_PRODUCT(sum, a, b) \
	MUL_D(a, a, b); \
	ADD_D(sum, sum, a)

// func dotsSIMD(out, row, rows []float64, picks []int32)
TEXT ·dotsSIMD(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), R0
	MOVD row_base+24(FP), R1
	MOVD row_len+32(FP), R2
	MOVD rows_base+48(FP), R3
	MOVD picks_base+72(FP), R4
	MOVD picks_len+80(FP), R5

pick:
	MOVW.P 4(R4), R6
	MUL    R2, R6
	ADD    R6<<3, R3, R6
	MOVD   R1, R7
	VMOVI  $0, V0.B16
	VMOVI  $0, V1.B16
	LSR    $2, R2, R8
	CBZ    R8, part

whole:
	VLD1.P 32(R6), [V2.D2, V3.D2]
	VLD1.P 32(R7), [V4.D2, V5.D2]
	ADD_PRODUCT(0, 2, 4)
	ADD_PRODUCT(1, 3, 5)
	SUB    $1, R8
	CBNZ   R8, whole

part:
	// Loading one value clears the lane beside it.
	TBZ    $1, R2, first
	VLD1.P 16(R6), [V2.D2]
	VLD1.P 16(R7), [V4.D2]
	ADD_PRODUCT(0, 2, 4)
	TBZ    $0, R2, sum
	FMOVD  (R6), F3
	FMOVD  (R7), F5
	ADD_PRODUCT(1, 3, 5)
	B      sum

first:
	TBZ   $0, R2, sum
	FMOVD (R6), F2
	FMOVD (R7), F4
	ADD_PRODUCT(0, 2, 4)

sum:
	ADD_D(0, 0, 1)
	ADD_LANES_D(0, 0)
	FMOVD.P F0, 8(R0)
	SUB     $1, R5
	CBNZ    R5, pick
	RET
