package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/runner"
)

const maxShards = 100_000

func (b *bench) checkExpected() error {
	if v, ok := b.spec.Options["expect"]; ok && v.Text != b.digest() {
		return fmt.Errorf("the study, its data or a plugin has changed since this task was submitted (%s, was %s); nothing was run; submit again", b.digest(), v.Text)
	}
	return nil
}

func (b *bench) setShard() error {
	v, ok := b.spec.Options["shard"]
	if !ok {
		return nil
	}
	first, second, _ := strings.Cut(v.Text, "/")
	number, errNumber := strconv.Atoi(first)
	count, errCount := strconv.Atoi(second)
	if errNumber != nil || errCount != nil || number < 1 || number > count || count > maxShards {
		return v.Errorf("write K/N, as in 3/16, with K from 1 to N and N up to %d", maxShards)
	}
	if rerun := b.spec.Options["rerun"]; rerun.IsSet() {
		return rerun.Errorf("each shard would set aside the others' records; give it to compare submit, or first to one short run")
	}
	b.shard = runner.Shard{Number: number, Count: count}
	return b.checkShardable()
}

func (b *bench) checkShardable() error {
	switch {
	case b.out == "":
		return errors.New("shards meet in a folder of results; name it with --out RESULTS")
	case b.Precision > 0:
		return b.spec.Options["precision"].Errorf("a shard cannot see the others' results, so it cannot stop at a precision; set trials instead")
	case b.spec.Options["html"].IsSet():
		return errors.New("--html needs every shard's results; give it to compare report afterwards")
	}
	return nil
}

// digest covers all that decides which records a study makes, and which shard makes them.
func (b *bench) digest() string {
	hash := sha256.New()
	fmt.Fprintln(hash, synth.Version, b.Seed, b.Trials, b.Threads, b.Timeout)
	for _, cell := range b.Cells {
		fmt.Fprintf(hash, "%q\n", cell.Values())
	}
	for _, e := range b.estimators {
		fmt.Fprintf(hash, "%q %q\n", e.Label, e.Identity)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
