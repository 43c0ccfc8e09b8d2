#include "textflag.h"
#include "neon_arm64.h"

// func scatterSIMD(sums, rows []float64, groups []int32, width int)
TEXT ·scatterSIMD(SB), NOSPLIT, $0-80
	MOVD sums_base+0(FP), R0
	MOVD rows_base+24(FP), R1
	MOVD groups_base+48(FP), R2
	MOVD groups_len+56(FP), R3
	MOVD width+72(FP), R4
	LSL  $3, R4, R5

row:
	MOVW.P 4(R2), R6
	MADD   R5, R0, R6, R6
	LSR    $2, R4, R7
	CBZ    R7, two

four:
	VLD1.P 32(R1), [V0.D2, V1.D2]
	VLD1   (R6), [V2.D2, V3.D2]
	ADD_D(0, 0, 2)
	ADD_D(1, 1, 3)
	VST1.P [V0.D2, V1.D2], 32(R6)
	SUB    $1, R7
	CBNZ   R7, four

two:
	TBZ    $1, R4, one
	VLD1.P 16(R1), [V0.D2]
	VLD1   (R6), [V2.D2]
	ADD_D(0, 0, 2)
	VST1.P [V0.D2], 16(R6)

one:
	TBZ     $0, R4, next
	FMOVD.P 8(R1), F0
	FMOVD   (R6), F2
	FADDD   F2, F0
	FMOVD   F0, (R6)

next:
	SUB  $1, R3
	CBNZ R3, row
	RET
