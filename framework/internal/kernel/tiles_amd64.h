// These are the parts that all the tile kernels share. The general registers are:
//
//	AX, BX, DX   the tile's A, B and C
//	R13          the tiles that are left, and CX the steps
//	SI, DI       the step's column of A and row of B; later SI is the row of C
//	R8 to R10    aRow times 1, 3 and 5
//	R11, R12     aCol and bRow

#define LOAD_ARGUMENTS \
	MOVQ t+tile_a(FP), AX; \
	MOVQ t+tile_b(FP), BX; \
	MOVQ t+tile_c(FP), DX; \
	MOVQ t+tile_count(FP), R13; \
	MOVQ t+tile_aRow(FP), R8; \
	LEAQ (R8)(R8*2), R9; \
	LEAQ (R8)(R8*4), R10; \
	MOVQ t+tile_aCol(FP), R11; \
	MOVQ t+tile_bRow(FP), R12

#define FIRST_STEP \
	MOVQ AX, SI; \
	MOVQ BX, DI; \
	MOVQ t+tile_depth(FP), CX

// NEXT_STEP jumps to the label unless this step was the last.
#define NEXT_STEP(label) \
	ADDQ R11, SI; \
	ADDQ R12, DI; \
	DECQ CX; \
	JNZ label

// NEXT_TILE jumps to the label unless this tile was the last.
#define NEXT_TILE(label) \
	ADDQ t+tile_aNext(FP), AX; \
	ADDQ t+tile_bNext(FP), BX; \
	ADDQ t+tile_cNext(FP), DX; \
	DECQ R13; \
	JNZ label
