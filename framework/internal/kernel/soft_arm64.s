#include "textflag.h"
#include "neon_arm64.h"

// POWER takes the next vector at R0, whose columns' largest entries are in the given register.
// V26 to V30 have the polynomial's terms, and V31 the floor.
#define POWER(largest) \
	VLD1 (R0), [V16.S4]; \
	SUB_S(16, 16, largest); \
	MAX_S(16, 16, 31); \
	ROUND_S(17, 16); \
	FLOAT_S(18, 17); \
	SUB_S(16, 16, 18); \
	VMOV  V27.B16, V18.B16; \
	VFMLA V26.S4, V16.S4, V18.S4; \
	VMOV  V28.B16, V19.B16; \
	VFMLA V18.S4, V16.S4, V19.S4; \
	VMOV  V29.B16, V18.B16; \
	VFMLA V19.S4, V16.S4, V18.S4; \
	VMOV  V30.B16, V19.B16; \
	VFMLA V18.S4, V16.S4, V19.S4; \
	VSHL  $23, V17.S4, V17.S4; \
	VADD  V17.S4, V19.S4, V19.S4; \
	VST1.P [V19.S4], 16(R0)

#define FOUR_POWERS(first) POWER(first); POWER(first+1); POWER(first+2); POWER(first+3)

// func exponentiateSIMD(panel []float32)
TEXT ·exponentiateSIMD(SB), NOSPLIT, $0-24
	MOVD panel_base+0(FP), R0
	MOVD panel_len+8(FP), R1
	ADD  R1<<2, R0, R1
	MOVD R0, R2
	LOAD_ROW(R2)
	MOVD R0, R2

largest:
	LOAD_FOUR(R2)
	MAX_FOUR_S(0)
	LOAD_FOUR(R2)
	MAX_FOUR_S(4)
	LOAD_FOUR(R2)
	MAX_FOUR_S(8)
	LOAD_FOUR(R2)
	MAX_FOUR_S(12)
	CMP R1, R2
	BLO largest

	MOVD    $·powerTerms(SB), R2
	VLD4R.P 16(R2), [V26.S4, V27.S4, V28.S4, V29.S4]
	VLD2R   (R2), [V30.S4, V31.S4]

row:
	FOUR_POWERS(0)
	FOUR_POWERS(4)
	FOUR_POWERS(8)
	FOUR_POWERS(12)
	CMP R1, R0
	BLO row
	RET

// WEIGH_FOUR adds the next four vectors at R1, times these weights, to V20 to V23.
#define WEIGH_FOUR(a, b, c, d) \
	LOAD_FOUR(R1); \
	VFMLA a.S4, V16.S4, V20.S4; \
	VFMLA b.S4, V17.S4, V21.S4; \
	VFMLA c.S4, V18.S4, V22.S4; \
	VFMLA d.S4, V19.S4, V23.S4

// func weighSIMD(sums, panel []float32, weights *[Panel]float32)
TEXT ·weighSIMD(SB), NOSPLIT, $0-56
	MOVD sums_base+0(FP), R0
	MOVD panel_base+24(FP), R1
	MOVD panel_len+32(FP), R2
	MOVD weights+48(FP), R3
	ADD  R2<<2, R1, R2
	LOAD_ROW(R3)

row:
	VLD1  (R0), [V20.S4, V21.S4]
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16
	WEIGH_FOUR(V0, V1, V2, V3)
	WEIGH_FOUR(V4, V5, V6, V7)
	WEIGH_FOUR(V8, V9, V10, V11)
	WEIGH_FOUR(V12, V13, V14, V15)
	ADD_S(20, 20, 22)
	ADD_S(21, 21, 23)
	VST1.P [V20.S4, V21.S4], 32(R0)
	CMP    R2, R1
	BLO    row
	RET
