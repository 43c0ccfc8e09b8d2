package doc

// latexText spells characters that are special to LaTeX, or that it sets by a command.
var latexText = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '_': `\_`, '%': `\%`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`,
	'|': `\textbar{}`, '[': `{[}`, '*': `{*}`, '`': `\textasciigrave{}`, '–': `--`, '—': `---`, '…': `\dots{}`,
	'‘': `\textquoteleft{}`, '’': `\textquoteright{}`, '“': `\textquotedblleft{}`, '”': `\textquotedblright{}`,
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'Œ': `\OE{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`,
	'Ł': `\L{}`, 'ı': `\i{}`, '\u00a0': `~`, '\u2009': `\,`, '\u202f': `\,`, '\u2010': `{-}`, '\u2011': `{-}`,
}

// latexMath spells characters that only the mathematical fonts have.
var latexMath = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\varepsilon`, 'ζ': `\zeta`, 'η': `\eta`,
	'θ': `\theta`, 'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`, 'ν': `\nu`, 'ξ': `\xi`, 'ο': `o`,
	'π': `\pi`, 'ρ': `\rho`, 'ς': `\varsigma`, 'σ': `\sigma`, 'τ': `\tau`, 'υ': `\upsilon`, 'φ': `\phi`,
	'χ': `\chi`, 'ψ': `\psi`, 'ω': `\omega`, 'ϑ': `\vartheta`, 'ϕ': `\phi`, 'ϖ': `\varpi`, 'ϱ': `\varrho`,
	'ϵ': `\epsilon`, 'µ': `\mu`, 'Α': `\mathrm{A}`, 'Β': `\mathrm{B}`, 'Γ': `\Gamma`, 'Δ': `\Delta`,
	'Ε': `\mathrm{E}`, 'Ζ': `\mathrm{Z}`, 'Η': `\mathrm{H}`, 'Θ': `\Theta`, 'Ι': `\mathrm{I}`, 'Κ': `\mathrm{K}`,
	'Λ': `\Lambda`, 'Μ': `\mathrm{M}`, 'Ν': `\mathrm{N}`, 'Ξ': `\Xi`, 'Ο': `\mathrm{O}`, 'Π': `\Pi`,
	'Ρ': `\mathrm{P}`, 'Σ': `\Sigma`, 'Τ': `\mathrm{T}`, 'Υ': `\Upsilon`, 'Φ': `\Phi`, 'Χ': `\mathrm{X}`,
	'Ψ': `\Psi`, 'Ω': `\Omega`,

	'×': `\times`, '±': `\pm`, '∓': `\mp`, '÷': `\div`, '−': `-`, '·': `\cdot`, '⋅': `\cdot`, '°': `^\circ`,
	'′': `'`, '″': `''`, '†': `\dagger`, '‖': `\|`, '≥': `\geq`, '≤': `\leq`, '≠': `\neq`, '≈': `\approx`,
	'≡': `\equiv`, '∼': `\sim`, '≪': `\ll`, '≫': `\gg`, '∝': `\propto`, '→': `\to`, '←': `\leftarrow`,
	'↔': `\leftrightarrow`, '↑': `\uparrow`, '↓': `\downarrow`, '⇒': `\Rightarrow`, '∞': `\infty`, '√': `\surd`,
	'∂': `\partial`, '∇': `\nabla`, '∆': `\Delta`, '∑': `\sum`, '∏': `\prod`, '∫': `\int`, '∈': `\in`,
	'∩': `\cap`, '∪': `\cup`, '⊂': `\subset`, '∅': `\emptyset`, '⊥': `\perp`, '⊤': `\top`, '⊗': `\otimes`,
	'⊕': `\oplus`, 'ℓ': `\ell`, 'ℏ': `\hbar`, '⟨': `\langle`, '⟩': `\rangle`,
}

// latexAccent names the commands for a combining mark. That for mathematics may be missing.
type latexAccent struct {
	text, math string
	below      bool
}

var latexAccents = map[rune]latexAccent{
	'\u0300': {text: "`", math: "grave"},
	'\u0301': {text: "'", math: "acute"},
	'\u0302': {text: "^", math: "hat"},
	'\u0303': {text: "~", math: "tilde"},
	'\u0304': {text: "=", math: "bar"},
	'\u0306': {text: "u", math: "breve"},
	'\u0307': {text: ".", math: "dot"},
	'\u0308': {text: `"`, math: "ddot"},
	'\u030a': {text: "r", math: "mathring"},
	'\u030b': {text: "H"},
	'\u030c': {text: "v", math: "check"},
	'\u0323': {text: "d", below: true},
	'\u0327': {text: "c", below: true},
	'\u0331': {text: "b", below: true},
}

// latexT1 lists what pdfLaTeX can set only in the T1 encoding, and stops at in its default one.
const latexT1 = "«»‹›‚„ÐðÞþĐđŊŋĄąĘęĮįŲųǪǫ˛"

// Unicode's raised and lowered forms, whose compatibility forms are the plain characters.
const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ"
)
