// Package benchmarks holds speed benchmarks, and tests of published results that
// run the built compare.
package benchmarks
