#include "textflag.h"
#include "neon_arm64.h"

// func layNEON(panel []float32, squares, prices, rows []float64, axes []Axis)
TEXT ·layNEON(SB), NOSPLIT, $0-120
	MOVD panel_base+0(FP), R0
	MOVD squares_base+24(FP), R1
	MOVD squares_len+32(FP), R2
	MOVD prices_base+48(FP), R3
	MOVD rows_base+72(FP), R4
	MOVD $0x3fe0000000000000, R5
	VDUP R5, V31.D2 // These are halves.

two:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	MOVD  R0, R5
	MOVD  axes_base+96(FP), R6
	MOVD  axes_len+104(FP), R7
	ADD   R7<<3, R4, R8 // This is the second row.

axis:
	FMOVD.P 8(R4), F2
	VLD1.P  8(R8), V2.D[1]
	VLD3R.P 24(R6), [V16.D2, V17.D2, V18.D2]
	MUL_D(2, 2, 16)
	NARROW_D(3, 2)
	FMOVD F3, (R5)
	MUL_D(3, 2, 2)
	ADD_D(0, 0, 3)

	MIN_D(4, 2, 17)
	NEGATE_D(17, 17)
	MAX_D(4, 4, 17)
	MUL_D(3, 4, 31)
	SUB_D(3, 2, 3)
	MUL_D(4, 4, 3)
	MUL_D(2, 2, 18)
	ADD_D(4, 4, 2)
	ADD_D(1, 1, 4)

	ADD  $256, R5
	SUB  $1, R7
	CBNZ R7, axis

	VST1.P [V0.D2], 16(R1)
	VST1.P [V1.D2], 16(R3)
	MOVD   R8, R4
	ADD    $8, R0
	SUB    $2, R2
	CBNZ   R2, two
	RET
