// Package platforms tests the Windows program under Wine, and the archives of a release. It drives both from outside.
//
// The tests are long ones, since they compile for another system. .ci/run installs what they need.
package platforms
