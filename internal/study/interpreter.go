package study

import (
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// interpreterKeys are those by which a plugin's entry names its own interpreter.
func interpreterKeys() []string { return setting.Names(new(Settings).InterpreterOptions()) }

// ownInterpreter reads those keys of an entry.
func ownInterpreter(entry map[string]setting.Value) (own catalog.Interpreter, _ error) {
	for _, language := range bridge.Languages {
		program := entry[language.Setting]
		switch {
		case !program.IsSet():
		case program.Text == "":
			return own, program.Errorf("name a program, or leave the key out")
		case own.Language != nil:
			return own, program.Errorf("a script has one interpreter, and this entry also has %s", own.Language.Setting)
		default:
			own = catalog.Interpreter{Language: language, Program: program.Text}
		}
	}
	return own, nil
}

// keepInterpreter remembers a generator's own interpreter, since a grid holds only its path and parameters.
func (n node) keepInterpreter(generator catalog.Spec) error {
	path := generator.FromHere().Plugin
	if earlier, seen := n.generatorEntries[path]; seen && earlier.Interpreter != generator.Interpreter {
		return n.errorf("the generator %s has another interpreter earlier in the study; give it the same one", path)
	}
	n.generatorEntries[path] = generator
	return nil
}

// withInterpreters gives each generator its own interpreter back.
func (s *Study) withInterpreters(specs []catalog.Spec) []catalog.Spec {
	for i, spec := range specs {
		if entry := s.generatorEntries[spec.Plugin]; entry.Interpreter.Language != nil {
			specs[i].Plugin = entry.Plugin
			specs[i].Dir = entry.Dir
			specs[i].Interpreter = entry.Interpreter
		}
	}
	return specs
}
