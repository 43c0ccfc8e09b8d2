#include "textflag.h"

// func centreSIMD(to, from []float64, scale float64, tallies []Tally)
TEXT ·centreSIMD(SB), NOSPLIT, $0-80
	MOVQ to_base+0(FP), DI
	MOVQ from_base+24(FP), SI
	MOVQ from_len+32(FP), AX
	LEAQ (SI)(AX*8), AX
	VBROADCASTSD scale+48(FP), Y0
	VPCMPEQQ Y3, Y3, Y3
	VPSLLQ $63, Y3, Y3 // These are the sign bits.

round:
	MOVQ tallies_base+56(FP), DX
	MOVQ tallies_len+64(FP), CX

tally:
	VMULPD  (SI), Y0, Y1
	VSUBPD  (DX), Y1, Y1
	VMOVUPD Y1, (DI)
	VMINPD  32(DX), Y1, Y1
	VXORPD  32(DX), Y3, Y2
	VMAXPD  Y2, Y1, Y1
	VADDPD  64(DX), Y1, Y2
	VMOVUPD Y2, 64(DX)
	VMULPD  Y1, Y1, Y1
	VADDPD  96(DX), Y1, Y1
	VMOVUPD Y1, 96(DX)
	ADDQ $32, SI
	ADDQ $32, DI
	ADDQ $128, DX
	DECQ CX
	JNZ  tally
	CMPQ SI, AX
	JLT  round
	VZEROUPPER
	RET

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
