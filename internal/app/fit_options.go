package app

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

const (
	defaultLevel   = "0.95"
	mostReplicates = 100_000
)

// FitOptions are those of compare fit.
type FitOptions struct {
	Reading study.Reading
	// YFile, if given, has the responses. ID is the column that names the rows in Links.
	YFile, ID                        setting.Value
	Trusted, Scores, WithY, MaxShare setting.Value
	Share, Probability, Audit        setting.Value
	Cluster, Weights                 setting.Value

	Estimators       setting.Value
	Bootstrap, Level setting.Value
	study.Settings

	Format      string
	Links, Page setting.Value
}

// Option is a setting as a flag shows it. The default is only for its help.
type Option struct {
	Name, Default, Help string
	Value               *setting.Value
}

// Options lists those that are particular to compare fit: on the file, on the fitting, and on the output.
func (o *FitOptions) Options() (file, fitting, output []Option) {
	file = []Option{
		{"y-file", "", "take the responses from this `file`, row by row; --x and --y then default to all", &o.YFile},
		{"id", "", "the `column` that names the rows in --links", &o.ID},
		{"trusted", "", "the `column` that is 1 or true where a link is known to be right", &o.Trusted},
		{"scores", "", "`columns` that may predict a wrong link, such as the linker's score", &o.Scores},
		{"with-y", "", "predictor `columns` that came with the responses, and so stay with them", &o.WithY},
		{"max-share", "", "a ceiling on the expected `share` of wrong links, such as 0.05", &o.MaxShare},
		{"share", "", "the known `share` of wrong links, such as 0.14", &o.Share},
		{"probability", "", "the `column` with each link's probability of being right", &o.Probability},
		{"audit", "", "the `column` of a random check: true where right, false where wrong, else missing", &o.Audit},
		{"cluster", "", "rows with equal values in these `columns` may be dependent", &o.Cluster},
		{"weights", "", "the `column` of sampling weights", &o.Weights},
	}
	fitting = []Option{
		{"level", defaultLevel, "the confidence `level` of the intervals", &o.Level},
		{"bootstrap", "", "take intervals from this `number` of resamples, not the sandwich; 0 for none", &o.Bootstrap},
		{"seed", study.DefaultSeed, "the `number` that decides the resamples", &o.Seed},
	}
	output = []Option{
		{"links", "", "write each row's probability of being right, and any partner, to this CSV `file`", &o.Links},
		{"html", "", "write this `file`: one page with the coefficients, residuals and link probabilities", &o.Page},
	}
	return file, fitting, output
}

func (o FitOptions) check() (source linked.Source, options fit.Options, err error) {
	if extension := strings.ToLower(filepath.Ext(o.Links.Text)); extension == ".xlsx" || extension == ".npy" {
		return source, options, o.Links.Errorf("this is written as CSV; end the name in .csv")
	}
	source, errSource := o.Reading.Source()
	source.YFile, source.ID = o.YFile.Text, o.ID.Text
	source.Trusted, source.Scores, source.WithY = o.Trusted.Text, o.Scores.Text, o.WithY.Text
	source.Probability, source.Audit = o.Probability.Text, o.Audit.Text
	source.Cluster, source.Weights = o.Cluster.Text, o.Weights.Text
	errIntervals := o.readIntervals(&options)
	errShare := cmp.Or(o.readMaxShare(&options), o.readShare(&options))
	settings, errSettings := o.Resolve()
	errFormat := doc.CheckFormat(o.Format, doc.Formats)
	if err := cmp.Or(errFormat, errSource, errIntervals, errShare, errSettings); err != nil {
		return source, options, err
	}
	options.Seed, options.Workers = settings.Seed, settings.Workers
	options.Host = host.Options{Threads: settings.Threads, Timeout: settings.Timeout}
	options.Sensitivity = o.Page.Text != ""
	return source, options, nil
}

func (o FitOptions) readIntervals(options *fit.Options) (err error) {
	level := o.Level.Or("level", defaultLevel)
	options.Level = level.Float()
	if !(options.Level >= 0.5 && options.Level <= 0.9999) {
		return level.Errorf("use a level from 0.5 to 0.9999, such as 0.9")
	}
	if !o.Bootstrap.IsSet() {
		return nil
	}
	options.Replicates, err = o.Bootstrap.Int(0, mostReplicates)
	switch {
	case err != nil:
		return err
	case options.Replicates == 0:
		options.Intervals = fit.NoIntervals
	case options.Replicates < fit.FewestReplicates:
		return o.Bootstrap.Errorf("use 0, or at least %d", fit.FewestReplicates)
	default:
		options.Intervals = fit.Bootstrap
	}
	return nil
}

func (o FitOptions) readMaxShare(options *fit.Options) error {
	if !o.MaxShare.IsSet() {
		return nil
	}
	options.MaxShare = new(o.MaxShare.Float())
	if !(*options.MaxShare > 0 && *options.MaxShare <= 1) {
		return o.MaxShare.Errorf("use a share above 0 and up to 1, such as 0.05 for 5%%")
	}
	return nil
}

func (o FitOptions) readShare(options *fit.Options) error {
	if !o.Share.IsSet() {
		return nil
	}
	options.Share = new(o.Share.Float())
	if !(*options.Share >= 0 && *options.Share < 1) {
		return o.Share.Errorf("use a share from 0 to below 1, such as 0.14 for 14%%")
	}
	return nil
}
