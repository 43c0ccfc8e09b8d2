// Package promises tests that what was written against a release keeps working, and that
// the results which it stored still open. It drives the compare binary from outside.
//
// The files under testdata were written for a release, or by it. Never edit them.
package promises
