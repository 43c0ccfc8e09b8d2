package tex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
)

// class decides the space around a part of a formula.
type class int

const (
	ordinary class = iota
	function
	binary
	relation
	opening
	closing
	punctuation
	// blank is a space that the author asked for.
	blank
)

type symbol struct {
	class
	character rune
}

// symbols has each one under the token that TeX knows it by.
var symbols = func() map[string]symbol {
	table := map[string]symbol{}
	for class, pairs := range map[class]string{
		ordinary: `\alpha α \beta β \gamma γ \delta δ \epsilon ϵ \varepsilon ε \zeta ζ \eta η \theta θ \vartheta ϑ
			\iota ι \kappa κ \lambda λ \mu μ \nu ν \xi ξ \pi π \varpi ϖ \rho ρ \varrho ϱ \sigma σ \varsigma ς \tau τ
			\upsilon υ \phi ϕ \varphi φ \chi χ \psi ψ \omega ω \Gamma Γ \Delta Δ \Theta Θ \Lambda Λ \Xi Ξ \Pi Π
			\Sigma Σ \Upsilon Υ \Phi Φ \Psi Ψ \Omega Ω \ell ℓ \infty ∞ \partial 𝜕 \nabla ∇ \top ⊤ \bot ⊥ \prime ′
			\emptyset ∅ \forall ∀ \exists ∃ \natural ♮ \sharp ♯ \dots … \ldots … \cdots ⋯ \| ‖ \Vert ‖ \vert | | |
			/ / . . \% % \# # \$ $ \& & \_ _`,
		function: `\sum ∑ \prod ∏ \int ∫`,
		binary: `+ + - − * ∗ \ast ∗ \star ⋆ \pm ± \mp ∓ \times × \div ÷ \cdot ⋅ \circ ∘ \otimes ⊗ \oplus ⊕ \odot ⊙
			\cap ∩ \cup ∪ \wedge ∧ \vee ∨ \setminus ∖ \dagger †`,
		relation: `= = < < > > : : \le ≤ \leq ≤ \ge ≥ \geq ≥ \ne ≠ \neq ≠ \ll ≪ \gg ≫ \approx ≈ \sim ∼ \simeq ≃
			\asymp ≍ \equiv ≡ \propto ∝ \in ∈ \notin ∉ \subset ⊂ \subseteq ⊆ \perp ⟂ \mid ∣ \to → \rightarrow →
			\leftarrow ← \uparrow ↑ \downarrow ↓ \Rightarrow ⇒ \lesssim ≲ \gtrsim ≳`,
		opening:     `( ( [ [ \{ { \langle ⟨ \lfloor ⌊ \lceil ⌈ \lvert | \lVert ‖`,
		closing:     `) ) ] ] \} } \rangle ⟩ \rfloor ⌋ \rceil ⌉ \rvert | \rVert ‖ ! ! ? ?`,
		punctuation: `, , ; ;`,
	} {
		for pair := range slices.Chunk(strings.Fields(pairs), 2) {
			table[pair[0]] = symbol{class, []rune(pair[1])[0]}
		}
	}
	return table
}()

// composed lists the symbols that LaTeX makes of several parts, so that as an argument they need braces.
var composed = strings.Fields(`\sum \prod \int \dots \ldots \cdots \ne \neq \notin \_ \$`)

// functions are set upright, by their names.
var functions = strings.Fields(`\log \ln \exp \det \dim \min \max \arg \inf \sup \lim \Pr \sin \cos \tan \tanh`)

const wordSpace = `\ `

// spaces are in mu.
var spaces = map[string]vg.Length{`\,`: 3, `\:`: 4, `\;`: 5, `\!`: -3, wordSpace: 6, `~`: 6, `\quad`: 18}

var accents = map[string]rune{
	`\hat`: '\u0302', `\widehat`: '\u0302', `\tilde`: '\u0303', `\widetilde`: '\u0303', `\bar`: '\u0304',
	`\check`: '\u030c', `\dot`: '\u0307', `\ddot`: '\u0308', `\vec`: '\u20d7',
}

// alphabet has the characters that stand for A, a, 0, Α and α. Where it has 0, they stay upright.
type alphabet struct {
	upper, lower, digit, upperGreek, lowerGreek rune
	// capitalsOnly marks one in which LaTeX sets other letters as unrelated signs.
	capitalsOnly bool
}

var (
	italic    = alphabet{upper: '𝐴', lower: '𝑎', lowerGreek: '𝛼'}
	upright   = alphabet{lowerGreek: '𝛼'}
	alphabets = map[string]alphabet{
		`\mathrm`: upright, `\operatorname`: upright, `\mathit`: italic,
		`\mathbf`:     {upper: '𝐀', lower: '𝐚', digit: '𝟎', upperGreek: '𝚨', lowerGreek: '𝛼'},
		`\boldsymbol`: {upper: '𝑨', lower: '𝒂', digit: '𝟎', upperGreek: '𝚨', lowerGreek: '𝜶'},
		`\mathsf`:     {upper: '𝖠', lower: '𝖺', digit: '𝟢', lowerGreek: '𝛼'},
		`\mathcal`:    {upper: '𝒜', lowerGreek: '𝛼', capitalsOnly: true},
		`\mathbb`:     {upper: '𝔸', lowerGreek: '𝛼', capitalsOnly: true},
	}
)

// elsewhere has the letters that Unicode had before it gained the mathematical alphabets, which have gaps there.
var elsewhere = map[rune]rune{
	0x1D455: 'ℎ', 0x1D49D: 'ℬ', 0x1D4A0: 'ℰ', 0x1D4A1: 'ℱ', 0x1D4A3: 'ℋ', 0x1D4A4: 'ℐ', 0x1D4A7: 'ℒ', 0x1D4A8: 'ℳ',
	0x1D4AD: 'ℛ', 0x1D53A: 'ℂ', 0x1D53F: 'ℍ', 0x1D545: 'ℕ', 0x1D547: 'ℙ', 0x1D548: 'ℚ', 0x1D549: 'ℝ', 0x1D551: 'ℤ',
}

// The mathematical alphabets have Greek letters in this order.
var lowerGreek = []rune("αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ")

// styled is a character's form in the alphabet.
func (a alphabet) styled(r rune) rune {
	var first, offset rune
	switch {
	case 'A' <= r && r <= 'Z':
		first, offset = a.upper, r-'A'
	case 'a' <= r && r <= 'z':
		first, offset = a.lower, r-'a'
	case unicode.IsDigit(r):
		first, offset = a.digit, r-'0'
	case 'Α' <= r && r <= 'Ω':
		first, offset = a.upperGreek, r-'Α'
	case slices.Contains(lowerGreek, r):
		first, offset = a.lowerGreek, rune(slices.Index(lowerGreek, r))
	}
	if first == 0 {
		return r
	}
	return cmp.Or(elsewhere[first+offset], first+offset)
}

// space is what TeX leaves between two neighbours, in mu. In a script only a function has any.
func space(left, right class, script bool) vg.Length {
	switch {
	case left == function && (right == ordinary || right == function),
		right == function && (left == ordinary || left == closing):
		return 3
	case script:
		return 0
	case left == punctuation:
		return 3
	case left == binary || right == binary:
		return 4
	case (left == relation) != (right == relation) && left != opening && right != closing && right != punctuation:
		return 5
	default:
		return 0
	}
}
