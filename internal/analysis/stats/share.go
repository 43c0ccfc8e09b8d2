// Package stats turns counts and samples into intervals and p-values. It knows nothing of
// estimators. Start at [Interval].
//
// Each interval takes alpha, its chance of missing, split equally between its ends.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is an estimate with its limits. NaN marks what the data cannot give.
type Interval struct{ Estimate, Low, High float64 }

// Unknown is the interval of no data.
func Unknown() Interval { return Interval{math.NaN(), math.NaN(), math.NaN()} }

// Clamp keeps the limits within what is possible.
func (i Interval) Clamp(low, high float64) Interval {
	return Interval{i.Estimate, max(i.Low, low), min(i.High, high)}
}

// Wilson is the score interval for k successes in n trials.
func Wilson(k, n int, alpha float64) Interval {
	if n == 0 {
		return Unknown()
	}
	z := distuv.UnitNormal.Quantile(1 - alpha/2)
	successes := float64(k)
	trials := float64(n)
	centre := (successes + z*z/2) / (trials + z*z)
	half := z * math.Sqrt(successes*(trials-successes)/trials+z*z/4) / (trials + z*z)
	interval := Interval{successes / trials, centre - half, centre + half}
	if k == 0 {
		interval.Low = 0
	}
	if k == n {
		interval.High = 1
	}
	return interval
}

// ClopperPearson is the exact interval for k successes in n trials.
func ClopperPearson(k, n int, alpha float64) Interval {
	lower := func(k int) float64 {
		if k == 0 {
			return 0
		}
		return mathext.InvRegIncBeta(float64(k), float64(n-k+1), alpha/2)
	}
	return Interval{float64(k) / float64(n), lower(k), 1 - lower(n-k)}
}

// PairedShares is the interval for the difference of two success rates, from n
// paired trials of which onlyA and onlyB were won by one side alone. It does not
// collapse when the sides always agree.
func PairedShares(onlyA, onlyB, n int, alpha float64) Interval {
	a := ClopperPearson(onlyA, n, alpha/2)
	b := ClopperPearson(onlyB, n, alpha/2)
	return Interval{float64(onlyA-onlyB) / float64(n), a.Low - b.High, a.High - b.Low}
}

// SignTail is the chance that a fair coin gives wins or more in wins+losses tosses.
func SignTail(wins, losses int) float64 {
	if wins == 0 {
		return 1
	}
	return mathext.RegIncBeta(float64(wins), float64(losses+1), 0.5)
}

// SignTest is the two-sided exact test on discordant trials.
func SignTest(onlyA, onlyB int) float64 {
	return min(1, 2*SignTail(max(onlyA, onlyB), min(onlyA, onlyB)))
}
