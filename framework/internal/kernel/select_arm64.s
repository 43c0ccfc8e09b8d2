#include "textflag.h"
#include "neon_arm64.h"

// COUNT_ABOVE adds 1 to the counts of the maxima that V16 exceeds. A true lane is −1.
#define COUNT_ABOVE(maxima, counts) \
	GREATER_S(17, 16, maxima); \
	VSUB V17.S4, counts.S4, counts.S4

// LEAST_RANKED lowers V17 to the maxima whose counts are below the rank, which is in V16.
#define LEAST_RANKED(maxima, counts) \
	GREATER_INT_S(18, 16, counts); \
	VBSL V17.B16, maxima.B16, V18.B16; \
	MIN_S(17, 17, 18)

// func cutoffSIMD(scores []float32, rank int) float32
TEXT ·cutoffSIMD(SB), NOSPLIT, $128-36
	MOVD scores_base+0(FP), R0
	MOVD scores_len+8(FP), R1
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R0), [V4.S4, V5.S4, V6.S4, V7.S4]
	SUB $32, R1

maxima:
	LOAD_FOUR(R0)
	MAX_FOUR_S(0)
	LOAD_FOUR(R0)
	MAX_FOUR_S(4)
	SUB  $32, R1
	CBNZ R1, maxima

	MOVD $maxima-128(SP), R0
	ADD  $64, R0, R1
	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	VST1 [V4.S4, V5.S4, V6.S4, V7.S4], (R1)
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVI $0, V11.B16
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16
	MOVD $32, R1

count:
	VLD1R.P 4(R0), [V16.S4]
	COUNT_ABOVE(0, V8)
	COUNT_ABOVE(1, V9)
	COUNT_ABOVE(2, V10)
	COUNT_ABOVE(3, V11)
	COUNT_ABOVE(4, V12)
	COUNT_ABOVE(5, V13)
	COUNT_ABOVE(6, V14)
	COUNT_ABOVE(7, V15)
	SUB  $1, R1
	CBNZ R1, count

	MOVD rank+24(FP), R0
	VDUP R0, V16.S4
	MOVD $0x7f800000, R0 // The least so far starts at infinity.
	VDUP R0, V17.S4
	LEAST_RANKED(V0, 8)
	LEAST_RANKED(V1, 9)
	LEAST_RANKED(V2, 10)
	LEAST_RANKED(V3, 11)
	LEAST_RANKED(V4, 12)
	LEAST_RANKED(V5, 13)
	LEAST_RANKED(V6, 14)
	LEAST_RANKED(V7, 15)
	LEAST_LANE_S(0, 17)
	FMOVS F0, ret+32(FP)
	RET

// MARK_SIXTEEN gives each of the next scores a byte, which has that score's bit if it exceeds V30.
#define MARK_SIXTEEN(bytes) \
	LOAD_FOUR(R0); \
	GREATER_S(16, 16, 30); \
	GREATER_S(17, 17, 30); \
	GREATER_S(18, 18, 30); \
	GREATER_S(19, 19, 30); \
	VUZP1 V17.H8, V16.H8, V16.H8; \
	VUZP1 V19.H8, V18.H8, V18.H8; \
	VUZP1 V18.B16, V16.B16, V16.B16; \
	VAND  V31.B16, V16.B16, bytes.B16

// func aboveSIMD(scores []float32, cutoff float32, hits []Hits) int
TEXT ·aboveSIMD(SB), NOSPLIT, $0-64
	MOVD  scores_base+0(FP), R0
	MOVD  scores_len+8(FP), R1
	MOVD  hits_base+32(FP), R2
	FMOVS cutoff+24(FP), F30
	VDUP  V30.S[0], V30.S4
	MOVD  $0x8040201008040201, R3
	VDUP  R3, V31.D2
	MOVD  $0, R3 // This is the panel's first column.
	MOVD  $0, R4 // This counts the panels with hits.

panel:
	MARK_SIXTEEN(V0)
	MARK_SIXTEEN(V1)
	MARK_SIXTEEN(V2)
	MARK_SIXTEEN(V3)

	// Three rounds of adding neighbours make one byte of each eight.
	VADDP V1.B16, V0.B16, V0.B16
	VADDP V3.B16, V2.B16, V2.B16
	VADDP V2.B16, V0.B16, V0.B16
	VADDP V0.B16, V0.B16, V0.B16
	FMOVD F0, R5

	// The entry is always written, and kept if a bit is set. A branch would be mispredicted at every hit.
	ADD  R4<<4, R2, R6
	STP  (R5, R3), (R6)
	CMP  $0, R5
	CINC NE, R4, R4
	ADD  $64, R3
	CMP  R1, R3
	BNE  panel
	MOVD R4, ret+56(FP)
	RET
