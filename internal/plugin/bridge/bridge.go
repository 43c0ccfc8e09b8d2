// Package bridge is the plugin that serves a Python, R or Octave script. It keeps the
// user's interpreter alive and talks to a small driver in it over a pipe. Start at [Serve].
package bridge

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/system"
	"github.com/unshuffle/unshuffle/internal/wire"
)

var infoKeys = []string{"name", "summary", "citation", "needs", "uses", "sources", higherKey, lowerKey}

const higherKey, lowerKey = "higher_is_better", "lower_is_better"

// functions names what a script defines for each kind.
var functions = map[string]string{wire.KindEstimator: "fit", wire.KindGenerator: "generate", wire.KindMetric: "score"}

// Serve offers the script, given by its absolute path, to the host.
func Serve(interpreter, script string) {
	s := &server{language: LanguageOf(script), script: script, interpreter: interpreter}
	wire.Serve(s)
	if s.driver != nil {
		s.driver.dismiss()
	}
}

// driver answers the verbs load and describe, and calls the script's function.
type driver interface {
	ask(verb string, arguments ...pipe.Field) (pipe.Message, error)
	dismiss()
}

// server relies on the host making one call at a time, all for one kind.
type server struct {
	wire.UnimplementedEstimatorServer
	language    *Language
	script      string
	interpreter string

	loading   sync.Once
	errLoad   error
	driver    driver
	signature signature
	imported  []string
	revision  string
}

// load waits for the first call, which gives the kind and can take an error to the host.
func (s *server) load(kind string) error {
	s.loading.Do(func() { s.errLoad = s.start(kind) })
	return s.errLoad
}

func (s *server) start(kind string) error {
	private := os.Getenv(goplugin.EnvUnixSocketDir)
	driver, _ := fs.Sub(drivers, s.language.driver) // Every language has its folder.
	if err := os.CopyFS(private, driver); err != nil {
		return err
	}
	process, err := startInterpreter(s.language.command(s.interpreter, private))
	if err == nil {
		// Nothing of the script has run yet, so a failure here is the interpreter's.
		_, err = process.ask("greet")
	}
	if err != nil {
		const advice = "%s did not start: %s; see that it runs by hand, or name another with --%s PATH"
		return status.Errorf(codes.Aborted, advice, s.language.Name, status.Convert(err).Message(), s.language.Setting)
	}
	s.driver = process
	if s.language.adapt != nil {
		s.driver = s.language.adapt(process, private)
	}
	function := pipe.TextField("function", functions[kind])
	response, err := s.driver.ask("load", pipe.TextField("script", s.script), function)
	if err != nil {
		return err
	}
	if absent := response.Text("absent"); absent != "" {
		return status.Error(codes.NotFound, absent)
	}
	s.imported = response.Texts("imported")
	s.revision = response.Text("revision")
	names, types, defaults := response.Texts("names"), response.Texts("types"), response.Texts("defaults")
	s.signature, err = newSignature(kind, names, types, defaults)
	return err
}

func (s *server) List(ctx context.Context, request *wire.ListRequest) (*wire.ListResponse, error) {
	info, err := s.Describe(ctx, &wire.DescribeRequest{Kind: request.Kind})
	return &wire.ListResponse{Estimators: []*wire.Info{info}}, err
}

func (s *server) Describe(_ context.Context, request *wire.DescribeRequest) (*wire.Info, error) {
	if err := s.load(request.Kind); err != nil {
		return nil, err
	}
	arguments, err := s.signature.arguments(request.Params)
	if err != nil {
		return nil, err
	}
	declared, err := s.driver.ask("describe", arguments...)
	if err != nil {
		return nil, err
	}
	for _, f := range declared {
		if !slices.Contains(infoKeys, f.Name) {
			return nil, suggest.Unknown("key of INFO", f.Name, infoKeys)
		}
		if len(f.Numbers) > 0 {
			return nil, errors.New("INFO's " + f.Name + " must be text")
		}
	}
	file := filepath.Base(s.script)
	info := &wire.Info{
		Name:    cmp.Or(declared.Text("name"), strings.TrimSuffix(file, filepath.Ext(file))),
		Summary: cmp.Or(declared.Text("summary"), "A script in "+s.language.Name), Citation: declared.Text("citation"),
		Parameters: s.signature.declared(), Sources: s.sources(declared.Texts("sources")), Revision: s.revision,
		Kind: request.Kind, Uses: s.signature.axes,
		HigherIsBetter: declared.Texts(higherKey), LowerIsBetter: declared.Texts(lowerKey),
	}
	if request.Kind != wire.KindEstimator {
		return info, nil // What INFO needs and uses is for fit.
	}
	return info, s.signature.ask(info, declared)
}

// sources are the declared files, and those beside the script that it loaded.
func (s *server) sources(declared []string) (paths []string) {
	for _, path := range slices.Concat(declared, s.imported) {
		paths = append(paths, fromScript(s.script, path))
	}
	return group.Distinct(paths)
}

// fromScript makes a relative path start from the script's folder.
func fromScript(script, path string) string { return system.Resolve(filepath.Dir(script), path) }

func (s *server) Fit(_ context.Context, request *wire.FitRequest) (*wire.FitResponse, error) {
	if err := s.load(wire.KindEstimator); err != nil {
		return nil, err
	}
	// A script is told the family only if it asks, and then also that it is the Gaussian.
	fields := slices.DeleteFunc(problemFields(request, s.language.firstRow), func(f pipe.Field) bool {
		return f.Name == framework.Family
	})
	if inputNamed(s.signature.inputs, framework.Family) != nil {
		family, _ := request.Inputs[framework.Family].Dense() // The host has encoded it.
		fields = append(fields, pipe.TextField(framework.Family, data.Side{framework.Family: family}.Family()))
	}
	answer, err := s.call(wire.KindEstimator, request.Params, fields)
	if err != nil {
		return nil, err
	}
	return decodeAnswer(answer, request, s.language.firstRow)
}

// call runs the script's function of this kind.
func (s *server) call(kind string, params map[string]string, fields []pipe.Field) (pipe.Message, error) {
	if err := s.load(kind); err != nil {
		return nil, err
	}
	arguments, err := s.signature.arguments(params)
	if err != nil {
		return nil, err
	}
	return s.driver.ask(functions[kind], append(fields, arguments...)...)
}
