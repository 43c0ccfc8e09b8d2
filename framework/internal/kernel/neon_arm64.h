// These are vector instructions that Go's assembler lacks. Each takes the numbers of its registers in
// Arm's order, the result first. S has four float32 or int32 lanes, and D has two float64 lanes.

#define TWO(code, d, n) WORD $(code | ((n)<<5) | (d))
#define THREE(code, d, n, m) WORD $(code | ((m)<<16) | ((n)<<5) | (d))

#define ADD_S(d, n, m) THREE(0x4e20d400, d, n, m) // FADD
#define ADD_D(d, n, m) THREE(0x4e60d400, d, n, m)
#define SUB_S(d, n, m) THREE(0x4ea0d400, d, n, m) // FSUB
#define SUB_D(d, n, m) THREE(0x4ee0d400, d, n, m)
#define MUL_D(d, n, m) THREE(0x6e60dc00, d, n, m) // FMUL
#define ABS_D(d, n) TWO(0x4ee0f800, d, n) // FABS
#define NEGATE_D(d, n) TWO(0x6ee0f800, d, n) // FNEG
#define MAX_S(d, n, m) THREE(0x4e20c400, d, n, m) // FMAXNM
#define MAX_D(d, n, m) THREE(0x4e60c400, d, n, m)
#define MIN_S(d, n, m) THREE(0x4ea0c400, d, n, m) // FMINNM
#define MIN_D(d, n, m) THREE(0x4ee0c400, d, n, m)
#define GREATER_S(d, n, m) THREE(0x6ea0e400, d, n, m) // FCMGT
#define GREATER_D(d, n, m) THREE(0x6ee0e400, d, n, m)
#define EQUAL_D(d, n, m) THREE(0x4e60e400, d, n, m) // FCMEQ
#define GREATER_INT_S(d, n, m) THREE(0x4ea03400, d, n, m) // CMGT
#define ROUND_S(d, n) TWO(0x4e21a800, d, n) // FCVTNS
#define FLOAT_S(d, n) TWO(0x4e21d800, d, n) // SCVTF
#define ADD_LANES_D(d, n) TWO(0x7e70d800, d, n) // FADDP
#define LEAST_LANE_S(d, n) TWO(0x6eb0c800, d, n) // FMINNMV
#define LARGEST_LANE_D(d, n) TWO(0x7e70c800, d, n) // FMAXNMP

// MAX_FOUR_S raises four registers, from the first, to V16 to V19.
#define MAX_FOUR_S(first) \
	MAX_S(first, first, 16); \
	MAX_S(first+1, first+1, 17); \
	MAX_S(first+2, first+2, 18); \
	MAX_S(first+3, first+3, 19)

// LOAD_FOUR reads V16 to V19, and moves the pointer past them.
#define LOAD_FOUR(pointer) VLD1.P 64(pointer), [V16.S4, V17.S4, V18.S4, V19.S4]

// LOAD_ROW reads a row of a panel into V0 to V15, and moves the pointer past it.
#define LOAD_ROW(pointer) \
	VLD1.P 64(pointer), [V0.S4, V1.S4, V2.S4, V3.S4]; \
	VLD1.P 64(pointer), [V4.S4, V5.S4, V6.S4, V7.S4]; \
	VLD1.P 64(pointer), [V8.S4, V9.S4, V10.S4, V11.S4]; \
	VLD1.P 64(pointer), [V12.S4, V13.S4, V14.S4, V15.S4]
