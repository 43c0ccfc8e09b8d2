package report

import (
	"fmt"
	"strings"
)

// pdfLaTeX knows neither Greek nor the symbols of our own text.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "_", `\_`, "%", `\%`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "*", "{*}", "--", "-{}-", "`", `\textasciigrave{}`,
	"–", "--", "×", `$\times$`, "±", `$\pm$`, "≥", `$\geq$`, "≤", `$\leq$`, "→", `$\to$`, "†", `$\dagger$`,
	"Π", `$\Pi$`, "σ", `$\sigma$`, "µ", `$\mu$`, "‖", `$\|$`, "−", "$-$", "…", `\dots{}`,
	"α", `$\alpha$`, "β", `$\beta$`, "γ", `$\gamma$`, "δ", `$\delta$`, "ε", `$\varepsilon$`, "ζ", `$\zeta$`, "η", `$\eta$`,
	"θ", `$\theta$`, "ι", `$\iota$`, "κ", `$\kappa$`, "λ", `$\lambda$`, "μ", `$\mu$`, "ν", `$\nu$`, "ξ", `$\xi$`,
	"π", `$\pi$`, "ρ", `$\rho$`, "τ", `$\tau$`, "υ", `$\upsilon$`, "φ", `$\phi$`, "χ", `$\chi$`, "ψ", `$\psi$`,
	"ω", `$\omega$`, "Γ", `$\Gamma$`, "Δ", `$\Delta$`, "Θ", `$\Theta$`, "Λ", `$\Lambda$`, "Ξ", `$\Xi$`, "Σ", `$\Sigma$`,
	"Φ", `$\Phi$`, "Ψ", `$\Psi$`, "Ω", `$\Omega$`,
)

func escapeLatex(text string) string { return latexEscapes.Replace(Printable(text)) }

// renderLatex needs the booktabs package.
func renderLatex(s Section) (string, error) {
	var out strings.Builder
	var notes []string
	for _, note := range s.Notes {
		notes = append(notes, escapeLatex(note.Text)+`\par`+"\n")
	}
	if len(s.Header) == 0 {
		return strings.Join(notes, ""), nil
	}
	size := "footnotesize"
	if s.Groups != nil {
		size = "scriptsize"
	}
	fmt.Fprintf(&out, "\\begin{table}[!htbp]\n\\centering\\%s\\setlength{\\tabcolsep}{3pt}\n\\caption{%s}\n", size, escapeLatex(s.Title))
	fmt.Fprintf(&out, "\\begin{tabular}{%s%s}\n\\toprule\n", strings.Repeat("l", s.TextColumns), strings.Repeat("r", len(s.Header)-s.TextColumns))
	if s.Groups != nil {
		var titles, rules []string
		for _, g := range s.groups() {
			if titles = append(titles, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, g.Columns, escapeLatex(g.Title))); g.Title != "" {
				rules = append(rules, fmt.Sprintf(`\cmidrule(lr){%d-%d}`, g.First+1, g.First+g.Columns))
			}
		}
		out.WriteString(strings.Join(titles, " & ") + ` \\` + "\n" + strings.Join(rules, "") + "\n")
	}
	out.WriteString(strings.Join(mapped(s.Header, escapeLatex), " & ") + ` \\` + "\n\\midrule\n")
	for i, row := range s.Rows {
		fields := mapped(row, escapeLatex)
		for column, field := range fields {
			if s.Best[Entry{i, s.Header[column]}] {
				fields[column] = `\textbf{` + field + "}"
			}
		}
		out.WriteString(strings.Join(fields, " & ") + ` \\` + "\n")
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	if notes != nil {
		out.WriteString("\\par\\smallskip\\raggedright\n" + strings.Join(notes, ""))
	}
	return out.String() + "\\end{table}\n", nil
}
