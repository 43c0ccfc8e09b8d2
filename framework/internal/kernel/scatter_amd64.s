#include "textflag.h"

// func scatterSIMD(sums, rows []float64, groups []int32, width int)
TEXT ·scatterSIMD(SB), NOSPLIT, $0-80
	MOVQ sums_base+0(FP), DI
	MOVQ rows_base+24(FP), SI
	MOVQ groups_base+48(FP), BX
	MOVQ groups_len+56(FP), CX
	MOVQ width+72(FP), R8
	SHLQ $3, R8
	MOVQ R8, R9
	ANDQ $-32, R9 // These bytes of a row fill whole vectors.

row:
	MOVLQSX (BX), DX
	IMULQ R8, DX
	ADDQ DI, DX
	XORQ AX, AX
	TESTQ R9, R9
	JZ   two

four:
	VMOVUPD (SI)(AX*1), Y0
	VADDPD (DX)(AX*1), Y0, Y0
	VMOVUPD Y0, (DX)(AX*1)
	ADDQ $32, AX
	CMPQ AX, R9
	JLT  four

two:
	TESTQ $16, R8
	JZ   one
	VMOVUPD (SI)(AX*1), X0
	VADDPD (DX)(AX*1), X0, X0
	VMOVUPD X0, (DX)(AX*1)
	ADDQ $16, AX

one:
	TESTQ $8, R8
	JZ   next
	VMOVSD (SI)(AX*1), X0
	VADDSD (DX)(AX*1), X0, X0
	VMOVSD X0, (DX)(AX*1)

next:
	ADDQ R8, SI
	ADDQ $4, BX
	DECQ CX
	JNZ  row
	VZEROUPPER
	RET
