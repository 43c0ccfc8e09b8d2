// Command onestep is the built-in estimator as a plugin of its own.
package main

import (
	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/onestep"
)

func main() { framework.Serve(onestep.New()) }
