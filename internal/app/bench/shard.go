package bench

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// MaxShards is the most runs that may share a study.
const MaxShards = 100_000

func parseShard(v setting.Value) (runner.Shard, error) {
	first, second, _ := strings.Cut(v.Text, "/")
	number, errNumber := strconv.Atoi(first)
	count, errCount := strconv.Atoi(second)
	if errNumber != nil || errCount != nil || number < 1 || number > count || count > MaxShards {
		return runner.Shard{}, v.Errorf("write K/N, as in 3/16, with K from 1 to N and N up to %d", MaxShards)
	}
	return runner.Shard{Number: number, Count: count}, nil
}

// CheckPage refuses a page that could not be written, or that would show only one shard.
func (b *Bench) CheckPage(path string) error {
	if path != "" && b.Shard.Count > 0 {
		return errors.New("--html needs every shard's results; give it to compare report afterwards")
	}
	return app.CheckOutput("--html", path, b.Inputs()...)
}

// CheckShardable refuses a study that several runs could not share.
func (b *Bench) CheckShardable() error {
	if b.Out == "" {
		return errors.New("shards meet in a folder of results; name it with --out RESULTS")
	}
	if b.Precision > 0 {
		return b.Spec.Precision.Errorf("a shard cannot see the others' results, so it cannot stop at a precision; " +
			"set trials instead")
	}
	return nil
}

// Digest covers all that decides which records some studies make, and which shard makes them.
func Digest(benches []*Bench) string {
	hash := sha256.New()
	for _, b := range benches {
		fmt.Fprintln(hash, synth.Version, b.Seed, b.Trials, b.Host.Threads, b.Host.Timeout)
		for _, cell := range b.Cells {
			fmt.Fprintf(hash, "%q\n", cell.Settings())
		}
		for _, e := range b.runEstimators() {
			fmt.Fprintf(hash, "%q %q\n", e.Label, e.Decoded().Identity)
			if e.Tune != nil {
				fmt.Fprintln(hash, *e.Tune)
			}
		}
		for _, s := range b.Scorers.All() {
			fmt.Fprintf(hash, "%q\n", s.ID)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
