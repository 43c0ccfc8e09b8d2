package report

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit has a test case for each claim. An undecided one is an error, since
// CI would show a skipped one as green.
func WriteJUnit(out io.Writer, name string, plan *claims.Plan) error {
	suite := junitSuite{
		Name: name, Tests: len(plan.Claims),
		Failures: plan.Count(claims.Fails), Errors: plan.Count(claims.Undecided),
	}
	for _, c := range plan.Claims {
		var table strings.Builder
		if err := (doc.Document{claimSection(c, plan.GridNames)}).Write(&table, doc.Table); err != nil {
			return err
		}
		text := table.String()
		test := junitCase{Name: claimName(c), Class: name}
		switch c.Verdict() {
		case claims.Fails:
			test.Failure = &junitProblem{claims.Fails, text}
		case claims.Undecided:
			test.Error = &junitProblem{claims.Undecided, text}
		default:
			test.Output = text
		}
		suite.Cases = append(suite.Cases, test)
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(out, xml.Header+string(text)+"\n")
	}
	return err
}
