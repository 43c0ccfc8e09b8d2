#include "textflag.h"
#include "neon_arm64.h"

// func profitsSIMD(out, row, columns []float64) int
TEXT ·profitsSIMD(SB), NOSPLIT, $0-80
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD row_base+24(FP), R2
	MOVD row_len+32(FP), R3
	MOVD columns_base+48(FP), R4
	ADD  R1<<3, R0, R5 // This is the end of out.
	ADD  R3<<3, R2, R3 // This is the end of the row.
	LSL  $3, R1
	SUB  $64, R1 // This leads from the middle of a strip to its start in the next row of columns.
	MOVD $0xfff0000000000000, R6
	VDUP R6, V31.D2 // The largest so far starts at minus infinity.
	MOVD R0, R8

strip:
	MOVD   R4, R6
	MOVD   R2, R7
	VLD1.P 64(R6), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1.P (R6)(R1), [V4.D2, V5.D2, V6.D2, V7.D2]

step:
	VLD1R.P 8(R7), [V24.D2]
	VLD1.P  64(R6), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1.P  (R6)(R1), [V20.D2, V21.D2, V22.D2, V23.D2]
	VFMLA   V24.D2, V16.D2, V0.D2
	VFMLA   V24.D2, V17.D2, V1.D2
	VFMLA   V24.D2, V18.D2, V2.D2
	VFMLA   V24.D2, V19.D2, V3.D2
	VFMLA   V24.D2, V20.D2, V4.D2
	VFMLA   V24.D2, V21.D2, V5.D2
	VFMLA   V24.D2, V22.D2, V6.D2
	VFMLA   V24.D2, V23.D2, V7.D2
	CMP     R3, R7
	BLO     step

	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R8)
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R8)
	MAX_D(0, 0, 1)
	MAX_D(2, 2, 3)
	MAX_D(4, 4, 5)
	MAX_D(6, 6, 7)
	MAX_D(0, 0, 2)
	MAX_D(4, 4, 6)
	MAX_D(0, 0, 4)
	MAX_D(31, 31, 0)
	ADD $128, R4
	CMP R5, R8
	BLO strip

	LARGEST_LANE_D(31, 31)
	VDUP V31.D[0], V31.D2
	MOVD R0, R8

find:
	// Each of eight entries gets a byte, which is all ones if that entry is the largest.
	VLD1 (R8), [V0.D2, V1.D2, V2.D2, V3.D2]
	EQUAL_D(0, 0, 31)
	EQUAL_D(1, 1, 31)
	EQUAL_D(2, 2, 31)
	EQUAL_D(3, 3, 31)
	VUZP1 V1.S4, V0.S4, V0.S4
	VUZP1 V3.S4, V2.S4, V2.S4
	VUZP1 V2.H8, V0.H8, V0.H8
	VUZP1 V0.B16, V0.B16, V0.B16
	FMOVD F0, R6
	CBNZ  R6, found
	ADD   $64, R8
	CMP   R5, R8
	BLO   find
	MOVD  ZR, ret+72(FP)
	RET

found:
	RBIT R6, R6
	CLZ  R6, R6
	SUB  R0, R8
	ADD  R6, R8
	LSR  $3, R8
	MOVD R8, ret+72(FP)
	RET

// func exceedingSIMD(profits []float64, floor float64) uint64
TEXT ·exceedingSIMD(SB), NOSPLIT, $0-40
	MOVD  profits_base+0(FP), R0
	MOVD  profits_len+8(FP), R1
	FMOVD floor+24(FP), F30
	VDUP  V30.D[0], V30.D2
	MOVD  $0x8040201008040201, R2
	VDUP  R2, V31.D2
	MOVD  $0, R2 // This is the mask.
	MOVD  $0, R3 // This counts the profits.

eight:
	// Each of eight profits gets a byte, which has that profit's bit if it exceeds the floor.
	VLD1.P 64(R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	GREATER_D(0, 0, 30)
	GREATER_D(1, 1, 30)
	GREATER_D(2, 2, 30)
	GREATER_D(3, 3, 30)
	VUZP1 V1.S4, V0.S4, V0.S4
	VUZP1 V3.S4, V2.S4, V2.S4
	VUZP1 V2.H8, V0.H8, V0.H8
	VUZP1 V0.B16, V0.B16, V0.B16
	VAND  V31.B16, V0.B16, V0.B16
	VADDV V0.B8, V0
	FMOVD F0, R4
	LSL   R3, R4
	ORR   R4, R2
	ADD   $8, R3
	CMP   R1, R3
	BNE   eight
	MOVD  R2, ret+32(FP)
	RET
