package testkit

import (
	"flag"
	"testing"
)

var long = flag.Bool("long", false, "also run the long simulations, whose names begin with TestLong")

// Long skips a test that would take the usual run of the tests past two minutes.
func Long(t testing.TB) {
	t.Helper()
	if !*long {
		t.Skip("a long simulation; run it with -long")
	}
}
