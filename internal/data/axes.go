// Package data says what a dataset is, and which parameters describe one.
//
// [Axes] is the one table of those parameters: flags, study files, keys, captions and figures all
// read it. A [Cell] is one value on each axis. [Roles] is the table of side information. The
// packages below this one fill a [Dataset], by drawing it or from a user's file. Start at Axes.
package data

import "github.com/unshuffle/unshuffle/framework"

// Names of the axes that code refers to.
const (
	N          = "n"
	P          = "p"
	M          = "m"
	H          = "h"
	SNR        = "snr"
	Design     = "design"
	DesignDF   = "design_df"
	Rho        = "rho"
	B          = "b"
	StableRank = "stable_rank"
	Noise      = "noise"
	NoiseDF    = "noise_df"
	Block      = "block"
	FileAxis   = "file"
	Sigma      = "sigma"
	Shuffle    = "shuffle"
	Mean       = "mean"
	Sparsity   = "sparsity"
	Unmatched  = "unmatched"
	BlockBy    = "block_by"
	Gives      = "gives"
	Poses      = "poses"
	Tell       = "tell"
	Trusted    = "trusted"
	Foreign    = "foreign"

	GeneratorAxis = "generator"
	FamilyAxis    = "family"
)

// Kinds of X, B, noise and shuffle.
const (
	Gaussian       = "gaussian"
	Rademacher     = "rademacher"
	StudentT       = "t"
	Correlated     = "correlated"
	Diagonal       = "diagonal"
	StableRankKind = "stable-rank"
	Uniform        = "uniform"
	Sparse         = "sparse"
	Orthogonal     = "orthogonal"
	Deranged       = "deranged"
)

// Nothing is what estimators are told unless a cell says more.
const Nothing = "nothing"

// Axes is in the order of captions and columns. An axis may read the values of those before it.
var Axes []*Axis

// The entries' checks look axes up in the table, so it cannot be a plain initialiser.
func init() {
	Axes = []*Axis{
		{
			Name: N, Help: "rows",
			Type: Count, Least: 1, Default: "500", Main: true,
			Shapes: DrawX | DrawNoise | DrawMoves,
		},
		{
			Name: P, Help: "predictors, or a share of n such as 0.1n",
			Type: Size, Least: 1, Default: "50", Main: true,
			Shapes: DrawX | DrawB,
		},
		{
			Name: M, Help: "responses",
			Type: Size, Least: 1, Default: "20", Main: true, Check: checkShape,
			Shapes: DrawB | DrawNoise,
		},
		{
			Name: H, Help: "moved rows, or a share of n",
			Type: Size, Default: "0.25n", Main: true, Check: checkMoved,
			Shapes: DrawMoves, WithFile: true,
		},
		{
			Name: FamilyAxis, Help: "Y: gaussian, or binomial, poisson or gamma with XB as the linear predictor",
			Type: Word, Words: []string{Gaussian, framework.Binomial, framework.Poisson, framework.Gamma},
			Default: Gaussian, Check: checkFamily,
		},
		{
			Name: SNR, Title: "SNR", Help: "‖B‖²/(mσ²), a plain ratio; inf for no noise",
			Type: Number, Default: "2,3,5", Main: true, Read: readSNR,
		},
		{
			Name: Design, Help: "X: gaussian, rademacher, uniform, t or correlated",
			Type: Word, Words: []string{Gaussian, Rademacher, StudentT, Correlated, Uniform},
			Default: Gaussian,
			Shapes:  DrawX,
		},
		{
			Name: DesignDF, Help: "degrees of freedom of a t design",
			Type: Number, Default: "5", Read: readDegrees,
			Shapes: DrawX, Refines: Setting{Design, StudentT},
		},
		{
			Name: Rho, Help: "correlation of neighbouring columns of a correlated design",
			Type: Number, Default: "0.5", Read: readCorrelation,
			Shapes: DrawX, Refines: Setting{Design, Correlated},
		},
		{
			Name: B, Help: `B: diagonal, gaussian, orthogonal, stable-rank, sparse, or entries such as "1 0; 0 1"`,
			Type: Matrix, Words: kindsOfB, Default: Diagonal, Read: readB, Implies: shapeOfEntries,
			Shapes: DrawB,
		},
		{
			Name: StableRank, Help: "stable rank of B, from 1 to min(p, m)",
			Type: Number, Default: "1", Read: readStableRank,
			Shapes: DrawB, Refines: Setting{B, StableRankKind},
		},
		{
			Name: Noise, Help: "gaussian or t",
			Type: Word, Words: []string{Gaussian, StudentT}, Default: Gaussian,
			Shapes: DrawNoise,
		},
		{
			Name: NoiseDF, Help: "degrees of freedom of t noise",
			Type: Number, Default: "5", Read: readDegrees,
			Shapes: DrawNoise, Refines: Setting{Noise, StudentT},
		},
		{
			Name: Block, Help: "move rows only within blocks of this size (default: anywhere)",
			Type: Size, Read: readBlock, Check: checkBlock,
			Shapes: DrawMoves, WithFile: true,
		},
		{
			Name: FileAxis, Flag: "data",
			Help:   "a correctly linked `file` (.csv, .xlsx, .parquet or .npy) to use in place of synthetic data",
			Type:   Path,
			Shapes: DrawX | DrawB | DrawNoise, WithFile: true,
		},
		{
			Name: Sigma, Help: "the noise's standard deviation, in place of --snr",
			Type: Number, Read: readSigma, Replaces: SNR,
		},
		{
			Name: Shuffle, Help: "deranged, or uniform, which permutes the h rows uniformly so that a few stay",
			Type: Word, Words: []string{Deranged, Uniform}, Default: Deranged, Read: readShuffle,
			Shapes: DrawMoves, WithFile: true,
		},
		{
			Name: Mean, Help: "a constant added to every entry of X",
			Type: Number, Default: "0", Read: readMean,
			Shapes: DrawX, Apply: addMean,
		},
		{
			Name: Sparsity, Help: "rows of a sparse B that are not 0",
			Type: Size, Least: 1, Default: "5", Check: checkSparsity,
			Shapes: DrawB, Refines: Setting{B, Sparse}, Apply: keepSomeRows,
		},
		{
			Name: Unmatched, Help: "rows of X whose responses are dropped after the move, or a share of n",
			Type: Size, Default: "0", Check: checkUnmatched, WithFile: true,
		},
		{
			Name: GeneratorAxis, Help: "paths of plugins that draw the data, each with optional :name=value",
			Type: Plugin, Shapes: DrawX | DrawB | DrawNoise,
		},
		{Name: BlockBy, Title: "blocks by", Type: Found, Shapes: DrawMoves, WithFile: true},
		{Name: Gives, Title: "which gives", Type: Found, Shapes: DrawMoves},
		{Name: Poses, Title: "posing", Type: Found, Shapes: DrawMoves},
		{
			Name: Tell, Help: "what estimators may know: nothing, or blocks",
			Type: Word, Words: []string{Nothing, framework.Blocks}, Default: Nothing, Read: readTell, WithFile: true,
		},
		{
			Name: Trusted, Help: "unmoved rows that estimators know to be in place, or a share of n",
			Type: Size, Default: "0", Check: checkTrusted, WithFile: true,
		},
		{
			Name: Foreign, Help: "rows of Y that are replaced by responses of rows that X lacks, or a share of n",
			Type: Size, Default: "0", Check: checkForeign,
		},
	}
}
