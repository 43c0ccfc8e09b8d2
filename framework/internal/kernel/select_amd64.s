#include "textflag.h"

#define GREATER $0x1e

// The least of X0's lanes, into its first.
#define LEAST_OF_X0 \
	VPERMILPS $0x4e, X0, X1; \
	VMINPS X1, X0, X0; \
	VPERMILPS $0xb1, X0, X1; \
	VMINPS X1, X0, X0

// Writes the mask in AX and the index in R8 at DI, and keeps them if a bit is set.
// A branch here would be mispredicted at every hit.
#define KEEP_HITS \
	MOVQ AX, (DI); \
	MOVQ R8, 8(DI); \
	LEAQ 16(DI), BX; \
	TESTQ AX, AX; \
	CMOVQNE BX, DI; \
	ADDQ $256, SI; \
	ADDQ $64, R8

// func cutoffAVX512(scores []float32, rank int) float32
TEXT ·cutoffAVX512(SB), NOSPLIT, $128-36
	MOVQ scores_base+0(FP), SI
	MOVQ scores_len+8(FP), CX
	VMOVUPS (SI), Z0
	VMOVUPS 64(SI), Z1
	VMOVAPS Z0, Z2
	VMOVAPS Z1, Z3

maxima:
	VMAXPS (SI), Z0, Z0
	VMAXPS 64(SI), Z1, Z1
	VMAXPS 128(SI), Z2, Z2
	VMAXPS 192(SI), Z3, Z3
	ADDQ $256, SI
	SUBQ $64, CX
	JNZ  maxima
	VMAXPS Z2, Z0, Z0
	VMAXPS Z3, Z1, Z1
	VMOVUPS Z0, (SP)
	VMOVUPS Z1, 64(SP)

	// Z4 and Z5 count the maxima above each one.
	VPXORD Z4, Z4, Z4
	VPXORD Z5, Z5, Z5
	VPTERNLOGD $0xff, Z6, Z6, Z6

count:
	VBROADCASTSS (SP)(CX*4), Z2
	VCMPPS GREATER, Z0, Z2, K1
	VCMPPS GREATER, Z1, Z2, K2
	VPSUBD Z6, Z4, K1, Z4
	VPSUBD Z6, Z5, K2, Z5
	INCQ CX
	CMPQ CX, $32
	JNE  count

	// The least of those with fewer than rank above.
	MOVQ rank+24(FP), AX
	VPBROADCASTD AX, Z2
	VPCMPGTD Z4, Z2, K1
	VPCMPGTD Z5, Z2, K2
	MOVL $0x7f800000, AX
	VPBROADCASTD AX, Z3
	VMINPS Z0, Z3, K1, Z3
	VMINPS Z1, Z3, K2, Z3
	VEXTRACTF64X4 $1, Z3, Y0
	VMINPS Y3, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VMINPS X1, X0, X0
	LEAST_OF_X0
	VZEROUPPER
	MOVSS X0, ret+32(FP)
	RET

#define COUNT_ABOVE(maxima, counts) \
	VCMPPS GREATER, maxima, Y8, Y9; \
	VPSUBD Y9, counts, counts

#define LEAST_RANKED(maxima, counts) \
	VPCMPGTD counts, Y8, counts; \
	VBLENDVPS counts, maxima, Y9, maxima; \
	VMINPS maxima, Y9, Y9

// func cutoffSIMD(scores []float32, rank int) float32
TEXT ·cutoffSIMD(SB), NOSPLIT, $128-36
	MOVQ scores_base+0(FP), SI
	MOVQ scores_len+8(FP), CX
	VMOVUPS (SI), Y0
	VMOVUPS 32(SI), Y1
	VMOVUPS 64(SI), Y2
	VMOVUPS 96(SI), Y3

maxima:
	VMAXPS (SI), Y0, Y0
	VMAXPS 32(SI), Y1, Y1
	VMAXPS 64(SI), Y2, Y2
	VMAXPS 96(SI), Y3, Y3
	ADDQ $128, SI
	SUBQ $32, CX
	JNZ  maxima
	VMOVUPS Y0, (SP)
	VMOVUPS Y1, 32(SP)
	VMOVUPS Y2, 64(SP)
	VMOVUPS Y3, 96(SP)
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7

count:
	VBROADCASTSS (SP)(CX*4), Y8
	COUNT_ABOVE(Y0, Y4)
	COUNT_ABOVE(Y1, Y5)
	COUNT_ABOVE(Y2, Y6)
	COUNT_ABOVE(Y3, Y7)
	INCQ CX
	CMPQ CX, $32
	JNE  count

	MOVQ rank+24(FP), AX
	VMOVD AX, X8
	VPBROADCASTD X8, Y8
	MOVL $0x7f800000, AX
	VMOVD AX, X9
	VPBROADCASTD X9, Y9
	LEAST_RANKED(Y0, Y4)
	LEAST_RANKED(Y1, Y5)
	LEAST_RANKED(Y2, Y6)
	LEAST_RANKED(Y3, Y7)
	VEXTRACTF128 $1, Y9, X0
	VMINPS X9, X0, X0
	LEAST_OF_X0
	VZEROUPPER
	MOVSS X0, ret+32(FP)
	RET

#define LESS $0x11

#define SHIFT_IN_512(offset) \
	VCMPPS LESS, offset(SI), Z0, K1; \
	KMOVW K1, BX; \
	SHLQ $16, AX; \
	ORQ BX, AX

// func aboveAVX512(scores []float32, cutoff float32, hits []Hits) int
TEXT ·aboveAVX512(SB), NOSPLIT, $0-64
	MOVQ scores_base+0(FP), SI
	MOVQ scores_len+8(FP), CX
	MOVQ hits_base+32(FP), DI
	VBROADCASTSS cutoff+24(FP), Z0
	XORQ R8, R8

panel:
	XORQ AX, AX
	SHIFT_IN_512(192)
	SHIFT_IN_512(128)
	SHIFT_IN_512(64)
	SHIFT_IN_512(0)
	KEEP_HITS
	CMPQ R8, CX
	JNE  panel
	SUBQ hits_base+32(FP), DI
	SHRQ $4, DI
	MOVQ DI, ret+56(FP)
	VZEROUPPER
	RET

#define SHIFT_IN_256(offset) \
	VCMPPS LESS, offset(SI), Y0, Y1; \
	VMOVMSKPS Y1, BX; \
	SHLQ $8, AX; \
	ORQ BX, AX

// func aboveSIMD(scores []float32, cutoff float32, hits []Hits) int
TEXT ·aboveSIMD(SB), NOSPLIT, $0-64
	MOVQ scores_base+0(FP), SI
	MOVQ scores_len+8(FP), CX
	MOVQ hits_base+32(FP), DI
	VBROADCASTSS cutoff+24(FP), Y0
	XORQ R8, R8

panel:
	XORQ AX, AX
	SHIFT_IN_256(224)
	SHIFT_IN_256(192)
	SHIFT_IN_256(160)
	SHIFT_IN_256(128)
	SHIFT_IN_256(96)
	SHIFT_IN_256(64)
	SHIFT_IN_256(32)
	SHIFT_IN_256(0)
	KEEP_HITS
	CMPQ R8, CX
	JNE  panel
	SUBQ hits_base+32(FP), DI
	SHRQ $4, DI
	MOVQ DI, ret+56(FP)
	VZEROUPPER
	RET
