package app

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
)

const maxShards = 100_000

func checkExpected(expected setting.Value, digest func() string) error {
	if !expected.IsSet() || expected.Text == digest() {
		return nil
	}
	return fmt.Errorf("the study, its data or a plugin has changed since this task was submitted (%s, was %s); "+
		"nothing was run; submit again", digest(), expected.Text)
}

func (b *bench) setShard(o CompareOptions) error {
	if !o.Shard.IsSet() {
		return nil
	}
	first, second, _ := strings.Cut(o.Shard.Text, "/")
	number, errNumber := strconv.Atoi(first)
	count, errCount := strconv.Atoi(second)
	switch {
	case errNumber != nil || errCount != nil || number < 1 || number > count || count > maxShards:
		return o.Shard.Errorf("write K/N, as in 3/16, with K from 1 to N and N up to %d", maxShards)
	case o.Rerun.IsSet():
		return o.Rerun.Errorf("each shard would set aside the others' records; " +
			"give it to compare submit, or first to one short run")
	case o.HTML != "":
		return errors.New("--html needs every shard's results; give it to compare report afterwards")
	}
	b.shard = runner.Shard{Number: number, Count: count}
	return b.checkShardable()
}

func (b *bench) checkShardable() error {
	if b.out == "" {
		return errors.New("shards meet in a folder of results; name it with --out RESULTS")
	}
	if b.Precision > 0 {
		return b.spec.Precision.Errorf("a shard cannot see the others' results, so it cannot stop at a precision; " +
			"set trials instead")
	}
	return nil
}

// digest covers all that decides which records a study makes, and which shard makes them.
func (b *bench) digest() string {
	hash := sha256.New()
	fmt.Fprintln(hash, synth.Version, b.Seed, b.Trials, b.Threads, b.Timeout)
	for _, cell := range b.Cells {
		fmt.Fprintf(hash, "%q\n", cell.Settings())
	}
	for _, e := range b.estimators {
		fmt.Fprintf(hash, "%q %q\n", e.Label, e.Identity)
	}
	for _, s := range b.scorers.all() {
		fmt.Fprintf(hash, "%q\n", s.ID)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
