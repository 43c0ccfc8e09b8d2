package kernel

import "math"

// Lanes is the number of partial sums that Weigh keeps for each row.
const Lanes = 8

// leastPower is the floor of Exponentiate. It keeps later products clear of subnormal numbers, which are slow.
const leastPower = -58

// powerTerms are the coefficients of a polynomial within 4e-6 of 2^f for |f| ≤ 1/2, from the highest.
// The vector kernels read them too, followed by the floor.
var powerTerms = [6]float32{0.00958287, 0.05590650, 0.24024099, 0.69312418, 1, leastPower}

// Exponentiate replaces each entry of a panel, which has Panel columns, by 2 to the power of its gap
// from its column's largest. No power is below 2⁻⁵⁸.
func Exponentiate(panel []float32) {
	_ = panel[Panel-1]
	Active.exponentiate(panel)
}

// Weigh multiplies each row of a panel by the weights, and adds the product to that row's Lanes sums.
func Weigh(sums, panel []float32, weights *[Panel]float32) {
	_ = sums[len(panel)/Panel*Lanes-1]
	Active.weigh(sums, panel, weights)
}

func exponentiateGo(panel []float32) {
	largest := *(*[Panel]float32)(panel)
	for at, v := range panel {
		largest[at%Panel] = max(largest[at%Panel], v)
	}
	for at, v := range panel {
		gap := max(v-largest[at%Panel], leastPower)
		whole := int32(gap - 0.5)
		fraction := gap - float32(whole)
		power := powerTerms[0]
		for _, term := range powerTerms[1:5] {
			power = power*fraction + term
		}
		panel[at] = math.Float32frombits(math.Float32bits(power) + uint32(whole<<23))
	}
}

func weighGo(sums, panel []float32, weights *[Panel]float32) {
	for at, v := range panel {
		sums[at/Panel*Lanes+at%Lanes] += v * weights[at%Panel]
	}
}
