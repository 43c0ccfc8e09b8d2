#include "textflag.h"
#include "neon_arm64.h"

// CENTRE takes two values in v, and the matching half of a tally: centre, reach, sum and squares.
#define CENTRE(v, out, centre, reach, sum, squares) \
	MUL_D(v, v, 31); \
	SUB_D(out, v, centre); \
	MIN_D(v, out, reach); \
	NEGATE_D(reach, reach); \
	MAX_D(v, v, reach); \
	ADD_D(sum, sum, v); \
	MUL_D(v, v, v); \
	ADD_D(squares, squares, v)

// func centreSIMD(to, from []float64, scale float64, tallies []Tally)
TEXT ·centreSIMD(SB), NOSPLIT, $0-80
	MOVD  to_base+0(FP), R0
	MOVD  from_base+24(FP), R1
	MOVD  from_len+32(FP), R2
	FMOVD scale+48(FP), F31
	VDUP  V31.D[0], V31.D2

round:
	MOVD tallies_base+56(FP), R3
	MOVD tallies_len+64(FP), R4
	SUB  R4<<2, R2

tally:
	VLD1.P 32(R1), [V0.D2, V1.D2]
	LOAD_FOUR(R3)
	VLD1   (R3), [V20.D2, V21.D2, V22.D2, V23.D2]
	CENTRE(0, 2, 16, 18, 20, 22)
	CENTRE(1, 3, 17, 19, 21, 23)
	VST1.P [V2.D2, V3.D2], 32(R0)
	VST1.P [V20.D2, V21.D2, V22.D2, V23.D2], 64(R3)
	SUB    $1, R4
	CBNZ   R4, tally
	CBNZ   R2, round
	RET

// func halvesSIMD(halves *[8]uint32, values []float64)
TEXT ·halvesSIMD(SB), NOSPLIT, $0-32
	MOVD halves+0(FP), R0
	MOVD values_base+8(FP), R1
	MOVD values_len+16(FP), R2
	VLD1 (R0), [V0.S4, V1.S4]

four:
	VLD1.P 32(R1), [V2.D2, V3.D2]
	ABS_D(2, 2)
	ABS_D(3, 3)
	VUMAX  V2.S4, V0.S4, V0.S4
	VUMAX  V3.S4, V1.S4, V1.S4
	SUB    $4, R2
	CBNZ   R2, four
	VST1   [V0.S4, V1.S4], (R0)
	RET
