package bridge

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// octaveCommand starts Octave in the private folder, since it would run files from the current one.
func octaveCommand(interpreter, folder string) *exec.Cmd {
	cmd := exec.Command(interpreter, "--no-init-file", "--no-history", "--no-window-system", "--quiet",
		"--path", folder, "--eval", "unshuffle_driver")
	cmd.Dir = folder
	// The private folder is removed even if Octave is killed, and the temporary files with it.
	cmd.Env = append(cmd.Environ(), "TMPDIR="+folder)
	return cmd
}

// octaveDriver does the part of a driver's work that Octave cannot: Octave drops comments, and
// knows a file's time only to the second.
//
// The driver in Octave answers "greet", "load" and "fit". Each response lists what has been loaded so far,
// and has ".problem" in place of an answer if there was an error.
type octaveDriver struct {
	*interpreter
	private string
	header  octaveHeader
	uses    *octaveUses
}

func newOctaveDriver(in *interpreter, private string) driver {
	return &octaveDriver{interpreter: in, private: private}
}

func (d *octaveDriver) ask(verb string, arguments ...pipe.Field) (pipe.Message, error) {
	switch verb {
	case "load":
		if pipe.Message(arguments).Text("function") != functions[wire.KindEstimator] {
			const absent = "an Octave file can only be an estimator; use Python, R or Go"
			return pipe.Message{pipe.TextField("absent", absent)}, nil
		}
		return d.load(pipe.Message(arguments).Text("script"))
	case "describe":
		return d.header.describe(), nil
	default:
		return d.call(verb, arguments...)
	}
}

func (d *octaveDriver) load(script string) (pipe.Message, error) {
	script, err := filepath.EvalSymlinks(script)
	if err != nil {
		return nil, err
	}
	// Octave calls a function by its file's name, whatever the file says.
	name := strings.TrimSuffix(filepath.Base(script), ".m")
	if !octaveName.MatchString(name) {
		return nil, fmt.Errorf("%s is no name for an Octave function; "+
			"rename the file with only letters, digits and _, and no digit first", name)
	}
	source, err := os.ReadFile(script)
	if err != nil {
		return nil, err
	}
	d.header, err = parseOctaveHeader(string(source))
	if err != nil {
		return nil, err
	}
	d.uses, err = newOctaveUses(script, d.private)
	if err != nil {
		return nil, err
	}
	names, types, defaults, expressions := d.header.columns()
	_, err = d.call("load", pipe.TextField("folder", filepath.Dir(script)), pipe.TextField("function", name),
		listField("arguments", names), listField("defaults", expressions))
	return pipe.Message{listField("names", names), listField("types", types), listField("defaults", defaults)}, err
}

// call logs what Octave has used before it returns an answer or an error.
func (d *octaveDriver) call(verb string, arguments ...pipe.Field) (pipe.Message, error) {
	response, err := d.interpreter.ask(verb, arguments...)
	if err != nil {
		return nil, err
	}
	_, failed := response.Find(".problem")
	if failed && verb == "load" {
		return nil, d.problem(response)
	}
	if verb == "load" {
		d.uses.setInstallation(response)
	}
	if err := d.uses.note(response); err != nil {
		return nil, fmt.Errorf("cannot follow the files that the function uses: %w", err)
	}
	if failed {
		return nil, d.problem(response)
	}
	listsUses := func(f pipe.Field) bool { return slices.Contains(octaveUseFields, f.Name) }
	return slices.DeleteFunc(response, listsUses), nil
}

// problem names the innermost line that is the user's own.
func (d *octaveDriver) problem(response pipe.Message) error {
	// A parse error takes several lines.
	text := strings.Join(strings.Fields(response.Text(".problem")), " ")
	lines, _ := response.Find(".lines")
	for i, file := range response.Texts(".frames") {
		if !d.uses.isInstalled(file) {
			return fmt.Errorf("error: %s (%s:%.0f)", text, filepath.Base(file), lines.Values()[i])
		}
	}
	return errors.New(text)
}

func listField(name string, texts []string) pipe.Field {
	return pipe.Field{Name: name, Dims: []int{len(texts)}, Texts: texts}
}
