#include "textflag.h"

// func profitsSIMD(out, row, columns []float64) int
TEXT ·profitsSIMD(SB), NOSPLIT, $0-80
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), R8
	MOVQ row_base+24(FP), SI
	MOVQ row_len+32(FP), R9
	MOVQ columns_base+48(FP), BX
	SHLQ $3, R8
	MOVQ $0xfff0000000000000, AX
	VMOVQ AX, X5
	VBROADCASTSD X5, Y5 // The largest so far starts at minus infinity.
	XORQ AX, AX

strip:
	LEAQ (BX)(AX*1), DX
	VMOVUPD (DX), Y0
	VMOVUPD 32(DX), Y1
	VMOVUPD 64(DX), Y2
	VMOVUPD 96(DX), Y3
	XORQ CX, CX

step:
	ADDQ R8, DX
	VBROADCASTSD (SI)(CX*8), Y4
	VFMADD231PD (DX), Y4, Y0
	VFMADD231PD 32(DX), Y4, Y1
	VFMADD231PD 64(DX), Y4, Y2
	VFMADD231PD 96(DX), Y4, Y3
	INCQ CX
	CMPQ CX, R9
	JLT  step

	VMOVUPD Y0, (DI)(AX*1)
	VMOVUPD Y1, 32(DI)(AX*1)
	VMOVUPD Y2, 64(DI)(AX*1)
	VMOVUPD Y3, 96(DI)(AX*1)
	VMAXPD Y1, Y0, Y0
	VMAXPD Y3, Y2, Y2
	VMAXPD Y2, Y0, Y0
	VMAXPD Y0, Y5, Y5
	ADDQ $128, AX
	CMPQ AX, R8
	JLT  strip

	// Every lane takes the largest of the four.
	VPERM2F128 $1, Y5, Y5, Y0
	VMAXPD Y0, Y5, Y5
	VPERMILPD $5, Y5, Y0
	VMAXPD Y0, Y5, Y5
	XORQ AX, AX

find:
	VCMPPD $0, (DI)(AX*1), Y5, Y0
	VCMPPD $0, 32(DI)(AX*1), Y5, Y1
	VMOVMSKPD Y0, CX
	VMOVMSKPD Y1, DX
	SHLQ $4, DX
	ORQ  DX, CX
	JNZ  found
	ADDQ $64, AX
	CMPQ AX, R8
	JLT  find
	XORQ AX, AX
	INCQ CX

found:
	BSFQ CX, CX
	SHRQ $3, AX
	ADDQ CX, AX
	MOVQ AX, ret+72(FP)
	VZEROUPPER
	RET

// func exceedingSIMD(profits []float64, floor float64) uint64
TEXT ·exceedingSIMD(SB), NOSPLIT, $0-40
	MOVQ profits_base+0(FP), SI
	MOVQ profits_len+8(FP), CX
	VBROADCASTSD floor+24(FP), Y4
	XORQ AX, AX

strip:
	// The strips go from the last to the first, and each comparison asks whether the floor is less.
	VCMPPD $0x11, -32(SI)(CX*8), Y4, Y3
	VCMPPD $0x11, -64(SI)(CX*8), Y4, Y2
	VCMPPD $0x11, -96(SI)(CX*8), Y4, Y1
	VCMPPD $0x11, -128(SI)(CX*8), Y4, Y0
	VMOVMSKPD Y3, R8
	VMOVMSKPD Y2, R9
	VMOVMSKPD Y1, R10
	VMOVMSKPD Y0, R11
	SHLQ $16, AX
	SHLQ $12, R8
	SHLQ $8, R9
	SHLQ $4, R10
	ORQ  R8, R9
	ORQ  R10, R11
	ORQ  R9, AX
	ORQ  R11, AX
	SUBQ $16, CX
	JNZ  strip
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET
