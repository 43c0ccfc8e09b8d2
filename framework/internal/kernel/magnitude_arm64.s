#include "textflag.h"
#include "neon_arm64.h"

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
