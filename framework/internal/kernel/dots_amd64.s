#include "textflag.h"

// Four words from the right place here mark the first one, two or three lanes.
DATA lanes<>+0(SB)/8, $-1
DATA lanes<>+8(SB)/8, $-1
DATA lanes<>+16(SB)/8, $-1
DATA lanes<>+24(SB)/8, $0
DATA lanes<>+32(SB)/8, $0
DATA lanes<>+40(SB)/8, $0
DATA lanes<>+48(SB)/8, $0
GLOBL lanes<>(SB), RODATA|NOPTR, $56

// FIND points a register at the row of a pick.
#define FIND(offset, pointer) \
	MOVLQSX offset(BX), pointer; \
	IMULQ CX, pointer; \
	ADDQ DX, pointer

#define ADD_WHOLE(pointer, sum) \
	VMULPD (pointer)(AX*1), Y4, Y5; \
	VADDPD Y5, sum, sum

#define ADD_PART(pointer, sum) \
	VMASKMOVPD (pointer)(AX*1), Y6, Y5; \
	VMULPD Y5, Y4, Y5; \
	VADDPD Y5, sum, sum

// func dotsSIMD(out, row, rows []float64, picks []int32)
TEXT ·dotsSIMD(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ row_base+24(FP), SI
	MOVQ row_len+32(FP), CX
	MOVQ rows_base+48(FP), DX
	MOVQ picks_base+72(FP), BX
	MOVQ picks_len+80(FP), R13
	SHLQ $3, CX
	MOVQ CX, R12
	ANDQ $-32, R12 // These are the bytes of a row that fill whole vectors.
	LEAQ lanes<>+24(SB), AX
	ADDQ R12, AX
	SUBQ CX, AX
	VMOVUPD (AX), Y6

four:
	FIND(0, R8)
	FIND(4, R9)
	FIND(8, R10)
	FIND(12, R11)
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	XORQ  AX, AX
	TESTQ R12, R12
	JZ    part

whole:
	VMOVUPD (SI)(AX*1), Y4
	ADD_WHOLE(R8, Y0)
	ADD_WHOLE(R9, Y1)
	ADD_WHOLE(R10, Y2)
	ADD_WHOLE(R11, Y3)
	ADDQ $32, AX
	CMPQ AX, R12
	JNE  whole
	CMPQ AX, CX
	JEQ  sum

part:
	VMASKMOVPD (SI)(AX*1), Y6, Y4
	ADD_PART(R8, Y0)
	ADD_PART(R9, Y1)
	ADD_PART(R10, Y2)
	ADD_PART(R11, Y3)

sum:
	// Y0 gets the two half sums of the first and third products, and Y1 those of the others.
	VPERM2F128 $0x21, Y2, Y0, Y4
	VBLENDPD   $0x0c, Y2, Y0, Y0
	VPERM2F128 $0x21, Y3, Y1, Y5
	VBLENDPD   $0x0c, Y3, Y1, Y1
	VADDPD  Y4, Y0, Y0
	VADDPD  Y5, Y1, Y1
	VHADDPD Y1, Y0, Y0
	VMOVUPD Y0, (DI)
	ADDQ $32, DI
	ADDQ $16, BX
	SUBQ $4, R13
	JNZ  four
	VZEROUPPER
	RET
