// These are the parts that all the tile kernels share. The general registers are:
//
//	R0, R1, R2   the tile's A, B and C
//	R3           the tiles that are left
//	R4 to R9     the ends of A's rows, and R10 the step's offset from those, which rises to 0
//	R11          the step's row of B, and later the row of C
//	R12 to R15   aRow, aCol, bRow and cRow
//	R16          the bytes from the start of a row of A to its end, and R17 the depth

#define LOAD_ARGUMENTS \
	MOVD t+tile_a(FP), R0; \
	MOVD t+tile_b(FP), R1; \
	MOVD t+tile_c(FP), R2; \
	MOVD t+tile_count(FP), R3; \
	MOVD t+tile_aRow(FP), R12; \
	MOVD t+tile_aCol(FP), R13; \
	MOVD t+tile_bRow(FP), R14; \
	MOVD t+tile_cRow(FP), R15; \
	MOVD t+tile_depth(FP), R17; \
	MUL R13, R17, R16

// FIRST_STEP enters a loop of two steps. An odd depth starts at the second.
#define FIRST_STEP(second) \
	NEG R16, R10; \
	MOVD R1, R11; \
	TBNZ $0, R17, second

// NEXT_TILE jumps to the label unless this tile was the last.
#define NEXT_TILE(label) \
	MOVD t+tile_aNext(FP), R10; \
	ADD R10, R0; \
	MOVD t+tile_bNext(FP), R10; \
	ADD R10, R1; \
	MOVD t+tile_cNext(FP), R10; \
	ADD R10, R2; \
	SUB $1, R3; \
	CBNZ R3, label
