#include "textflag.h"

// func halvesSIMD(halves *[8]uint32, values []float64)
TEXT ·halvesSIMD(SB), NOSPLIT, $0-32
	MOVQ halves+0(FP), DI
	MOVQ values_base+8(FP), SI
	MOVQ values_len+16(FP), CX
	VMOVDQU (DI), Y0
	VPCMPEQQ Y2, Y2, Y2
	VPSRLQ $1, Y2, Y2 // These are all bits but the signs.

four:
	VPAND   (SI), Y2, Y1
	VPMAXUD Y1, Y0, Y0
	ADDQ $32, SI
	SUBQ $4, CX
	JNZ  four
	VMOVDQU Y0, (DI)
	VZEROUPPER
	RET
