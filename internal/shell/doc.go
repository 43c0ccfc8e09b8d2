// Package shell spells the commands that are printed for a user to paste into this system's shell. Start at [Join].
package shell
