// Package starts lists the estimators whose links mixture and auto also start from.
// It has only the lists [Plain] and [Thorough], which go into [relink.Restart].
package starts

import (
	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/amp"
	"github.com/unshuffle/unshuffle/plugins/internal/relink"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

var (
	// Plain fit no covariance of the noise, which could absorb the wrong links.
	Plain = []relink.Start{{Estimator: twostage.New()}, {Estimator: altmin.New()}}
	// Thorough adds one attempt of message passing. With p near n/2, those two may end with some links right and
	// others wrong, which looks just as convincing.
	Thorough = append(Plain, relink.Start{Estimator: amp.New(), Params: oneAttempt})

	oneAttempt = framework.Params{"stay": "0.5", "effort": "1e-9"}
)
