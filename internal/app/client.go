package app

import (
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/fit"
)

// Client is a program that takes results as values, where a person would have them printed or saved.
type Client interface {
	Fitted(fit.Result) error
	Drawn(*data.Dataset)
}

// statusf says what has been done, which a client does not need to hear.
func (a App) statusf(format string, args ...any) {
	if a.Client == nil {
		a.sayf(format, args...)
	}
}
