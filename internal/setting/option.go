package setting

import (
	"slices"
	"strconv"
	"time"
)

// Option is one setting of a request.
type Option struct {
	// Name is its key in study files and the packages. Its flag has - for _.
	Name string
	// Default is only for the help. In Help, the word in backquotes stands for the value.
	Default, Help string
	Form          Form
	// Group is its heading in the help.
	Group string
	// Set parses a value, and puts it in the request.
	Set func(Value) error
}

// Form says how an option is written.
type Form int

// The forms.
const (
	Single Form = iota
	// Several is a comma list. A repeated flag adds to it.
	Several
	// Switch means true without a value.
	Switch
)

// The headings of the help.
const (
	MainGroup    = "Flags"
	DataGroup    = "Data"
	FileGroup    = "Your own file"
	RunningGroup = "Running"
	OutputGroup  = "Output"
)

// Under puts options under a heading.
func Under(group string, options ...Option) []Option {
	for i := range options {
		options[i].Group = group
	}
	return options
}

// Find returns nil unless one of the options has the name.
func Find(options []Option, name string) *Option {
	i := slices.IndexFunc(options, func(o Option) bool { return o.Name == name })
	if i < 0 {
		return nil
	}
	return &options[i]
}

// Names lists the options' names.
func Names(options []Option) (names []string) {
	for _, o := range options {
		names = append(names, o.Name)
	}
	return names
}

// Pick returns the options of these names, which must be among them.
func Pick(options []Option, names ...string) (picked []Option) {
	for _, name := range names {
		picked = append(picked, *Find(options, name))
	}
	return picked
}

// Parsed makes an option whose target takes what parse returns.
func Parsed[T any](target *T, parse func(Value) (T, error), name, standard, help string) Option {
	return Option{Name: name, Default: standard, Help: help, Set: func(v Value) error {
		parsed, err := parse(v)
		if err == nil {
			*target = parsed
		}
		return err
	}}
}

// Written makes an option whose value stays as it was written, since only the data can say what it means.
func Written(target *Value, name, standard, help string) Option {
	return Parsed(target, func(v Value) (Value, error) { return v, nil }, name, standard, help)
}

// Text makes an option that takes any text.
func Text(target *string, name, help string) Option {
	return Parsed(target, func(v Value) (string, error) { return v.Text, nil }, name, "", help)
}

// Toggle makes a switch.
func Toggle(target *bool, name, help string) Option {
	return Parsed(target, Value.Bool, name, "", help).As(Switch)
}

// As is the option in another form.
func (o Option) As(form Form) Option {
	o.Form = form
	return o
}

// Typed is a parsed value that remembers how it was written, and whether it was.
type Typed[T any] struct {
	Value
	Is T
}

// Or is the parsed value, or the default if none was written.
func (t Typed[T]) Or(standard T) T {
	if t.IsSet() {
		return t.Is
	}
	return standard
}

// Default is a value that a command sets in place of the usual default.
func Default[T any](value T) Typed[T] { return Typed[T]{Value{Origin: "the default"}, value} }

// Optional makes an option whose target stays unset unless it is given.
func Optional[T any](target *Typed[T], parse func(Value) (T, error), name, standard, help string) Option {
	typed := func(v Value) (Typed[T], error) {
		parsed, err := parse(v)
		return Typed[T]{v, parsed}, err
	}
	return Parsed(target, typed, name, standard, help)
}

// Whole parses a whole number from lowest to highest.
func Whole(lowest, highest int) func(Value) (int, error) {
	return func(v Value) (int, error) { return v.Int(lowest, highest) }
}

// Number parses one that passes the test, and gives the advice about any other.
func Number(valid func(float64) bool, advice string) func(Value) (float64, error) {
	return func(v Value) (float64, error) {
		if !valid(v.Float()) {
			return 0, v.Errorf("use %s", advice)
		}
		return v.Float(), nil
	}
}

// Bool parses true or false.
func (v Value) Bool() (bool, error) {
	on, err := strconv.ParseBool(v.Text)
	if err != nil {
		return false, v.Errorf("use true or false")
	}
	return on, nil
}

// Duration parses a time above 0.
func (v Value) Duration() (time.Duration, error) {
	duration, err := time.ParseDuration(v.Text)
	if err != nil || duration <= 0 {
		return 0, v.Errorf("use a time with its unit, such as 30s or 5m")
	}
	return duration, nil
}
