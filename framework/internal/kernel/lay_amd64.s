#include "textflag.h"

// func layAVX2(panel []float32, squares, prices, rows []float64, axes []Axis)
TEXT ·layAVX2(SB), NOSPLIT, $0-120
	MOVQ panel_base+0(FP), DI
	MOVQ squares_base+24(FP), R8
	MOVQ prices_base+48(FP), R9
	MOVQ rows_base+72(FP), SI
	MOVQ axes_len+104(FP), R10
	SHLQ $3, R10
	LEAQ (R10)(R10*2), R11 // These are the bytes of one row, and of three.
	MOVQ $0x3fe0000000000000, AX
	VMOVQ AX, X8
	VBROADCASTSD X8, Y8 // These are halves.
	VPCMPEQQ Y9, Y9, Y9
	VPSLLQ $63, Y9, Y9 // These are the sign bits.
	XORQ BX, BX

four:
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	LEAQ (DI)(BX*4), AX
	MOVQ axes_base+96(FP), DX
	MOVQ axes_len+104(FP), CX

axis:
	VMOVSD  (SI), X2
	VMOVHPD (SI)(R10*1), X2, X2
	VMOVSD  (SI)(R10*2), X3
	VMOVHPD (SI)(R11*1), X3, X3
	VINSERTF128 $1, X3, Y2, Y2
	VBROADCASTSD (DX), Y3
	VMULPD Y3, Y2, Y2
	VCVTPD2PSY Y2, X3
	VMOVUPS X3, (AX)
	VMULPD Y2, Y2, Y3
	VADDPD Y3, Y0, Y0

	VBROADCASTSD 8(DX), Y3
	VMINPD Y3, Y2, Y4
	VXORPD Y9, Y3, Y3
	VMAXPD Y3, Y4, Y4
	VMULPD Y8, Y4, Y3
	VSUBPD Y3, Y2, Y3
	VMULPD Y3, Y4, Y4
	VBROADCASTSD 16(DX), Y3
	VMULPD Y3, Y2, Y2
	VADDPD Y2, Y4, Y4
	VADDPD Y4, Y1, Y1

	ADDQ $8, SI
	ADDQ $24, DX
	ADDQ $256, AX
	DECQ CX
	JNZ  axis

	VMOVUPD Y0, (R8)(BX*8)
	VMOVUPD Y1, (R9)(BX*8)
	ADDQ R11, SI
	ADDQ $4, BX
	CMPQ BX, squares_len+32(FP)
	JNE  four
	VZEROUPPER
	RET
