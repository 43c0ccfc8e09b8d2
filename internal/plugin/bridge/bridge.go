// Package bridge is the plugin that serves a Python or R script. It keeps the
// user's interpreter alive and talks to a small driver in it over a pipe.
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

	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

var infoKeys = []string{"name", "summary", "citation", "needs", "uses", "sources"}

// Serve offers the script, given by its absolute path, to the host.
func Serve(interpreter, script string) {
	s := &server{language: LanguageOf(script), script: script}
	s.load = sync.OnceValue(func() error { return s.start(interpreter) })
	wire.Serve(s)
	if s.driver != nil {
		s.driver.dismiss()
	}
}

// server relies on the host making one call at a time.
type server struct {
	wire.UnimplementedEstimatorServer
	language *Language
	script   string
	// load waits for the first call, so that its errors can reach the host.
	load      func() error
	driver    *interpreter
	signature signature
	imported  []string
	revision  string
}

func (s *server) start(interpreter string) error {
	private := os.Getenv(goplugin.EnvUnixSocketDir)
	driver, _ := fs.Sub(drivers, s.language.driver) // Every language has its folder.
	if err := os.CopyFS(private, driver); err != nil {
		return err
	}
	var err error
	s.driver, err = startInterpreter(s.language.command(interpreter, private))
	if err != nil {
		return err
	}
	response, err := s.driver.ask("load", textField("script", s.script))
	if err != nil {
		return err
	}
	s.imported = response.texts("imported")
	s.revision = response.text("revision")
	s.signature, err = newSignature(response.texts("names"), response.texts("types"), response.texts("defaults"))
	return err
}

func (s *server) List(ctx context.Context, _ *wire.ListRequest) (*wire.ListResponse, error) {
	info, err := s.Describe(ctx, &wire.DescribeRequest{})
	return &wire.ListResponse{Estimators: []*wire.Info{info}}, err
}

func (s *server) Describe(_ context.Context, request *wire.DescribeRequest) (*wire.Info, error) {
	if err := s.load(); err != nil {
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
		if !slices.Contains(infoKeys, f.name) {
			return nil, suggest.Unknown("key of INFO", f.name, infoKeys)
		}
		if len(f.numbers) > 0 {
			return nil, errors.New("INFO's " + f.name + " must be text")
		}
	}
	file := filepath.Base(s.script)
	info := &wire.Info{
		Name:    cmp.Or(declared.text("name"), strings.TrimSuffix(file, filepath.Ext(file))),
		Summary: cmp.Or(declared.text("summary"), "A script in "+s.language.Name), Citation: declared.text("citation"),
		Parameters: s.signature.declared(), Sources: s.sources(declared.texts("sources")), Revision: s.revision,
	}
	return info, s.signature.ask(info, declared)
}

// sources are the declared files, and those beside the script that it loaded.
func (s *server) sources(declared []string) (paths []string) {
	for _, path := range slices.Concat(declared, s.imported) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(s.script), path)
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (s *server) Fit(_ context.Context, request *wire.FitRequest) (*wire.FitResponse, error) {
	if err := s.load(); err != nil {
		return nil, err
	}
	arguments, err := s.signature.arguments(request.Params)
	if err != nil {
		return nil, err
	}
	answer, err := s.driver.ask("fit", append(problemFields(request, s.language.firstRow), arguments...)...)
	if err != nil {
		return nil, err
	}
	return decodeAnswer(answer, request, s.language.firstRow)
}
