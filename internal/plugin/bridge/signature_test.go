package bridge

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

func TestAnArgumentWithARealDefaultIsNeverToldTheTruth(t *testing.T) {
	s, err := newSignature(
		wire.KindEstimator,
		[]string{"seed", "B", "sigma", "h"}, []string{"required", "required", "none", "float"}, []string{"", "", "", "0.5"},
	)
	require.NoError(t, err)
	require.Equal(t, []parameter{{"h", "float", "0.5"}}, s.parameters)

	var unlisted, listed wire.Info
	require.NoError(t, s.ask(&unlisted, nil))
	require.Equal(t, plugin.NewTold("b", "sigma"), plugin.Asked(&unlisted))
	require.NoError(t, s.ask(&listed, pipe.Message{pipe.TextField("needs", "B")}))
	require.Equal(t, plugin.NewTold("b"), plugin.Asked(&listed))
	require.ErrorContains(t, s.ask(&listed, pipe.Message{pipe.TextField("needs", "h")}), "no such argument")

	_, err = newSignature(wire.KindEstimator, []string{"rate"}, []string{"required"}, []string{""})
	require.ErrorContains(t, err, "rate has no default")
}

func TestAParameterTakesItsDefaultsType(t *testing.T) {
	for _, c := range []struct {
		typeName, text string
		want           pipe.Field
	}{
		{"flag", "true", pipe.NumberField("a", pipe.Flag, nil, 1)},
		{"flag", "false", pipe.NumberField("a", pipe.Flag, nil, 0)},
		{"whole", "1e3", pipe.NumberField("a", pipe.Whole, nil, 1000)},
		{"whole", "2.5", pipe.NumberField("a", pipe.Float, nil, 2.5)},
		{"float", "2", pipe.NumberField("a", pipe.Float, nil, 2)},
		{"text", "2", pipe.TextField("a", "2")},
		{"none", "auto", pipe.TextField("a", "auto")},
	} {
		got, err := parameter{name: "a", typeName: c.typeName}.parse(c.text)
		require.NoError(t, err)
		require.Equal(t, c.want, got, c.text)
	}
	for _, typeName := range []string{"flag", "whole", "float"} {
		_, err := parameter{name: "a", typeName: typeName}.parse("nan")
		require.Error(t, err, typeName)
	}
}

func TestFalseIsFalseWhateverTheDefault(t *testing.T) {
	for _, typeName := range []string{"none", "flag", "whole", "float", "text", "other", "optional"} {
		for _, text := range []string{"false", "False", "FALSE"} {
			got, err := parameter{"a", typeName, "auto"}.parse(text)
			require.NoError(t, err)
			require.Equal(t, pipe.FlagField("a", false), got, typeName)
		}
	}
	got, err := parameter{"a", "text", "true"}.parse("false")
	require.NoError(t, err)
	require.Equal(t, pipe.TextField("a", "false"), got)
	require.True(t, parameter{"a", "none", "none"}.isDefault("None"))
	require.False(t, parameter{"a", "text", "none"}.isDefault("NULL"))
}

func TestAnOctaveDefaultIsNeverTakenForAWishToBeTold(t *testing.T) {
	const head = "function r = f(X, Y, sigma, k)\n% param k = 2\n"
	for _, body := range []string{
		"if nargin < 3, sigma = sigma0; end", "if nargin<=2\n s = 7; end", "if nargin() > 2, s = sigma; end",
		"if nargin == 2, s = 7; end", "switch nargin\ncase 2", "if 3 > nargin, s = 7; end",
		"if ~exist('sigma', 'var'), s = 7; end", "if isempty( sigma ), s = 7; end", "try, sigma; catch, sigma = 7; end",
		"arguments\n X\n Y\n sigma (1,1) double {mustBePositive} = 7\nend", "arguments\n sigma = 7\nend",
	} {
		_, err := parseOctaveHeader(head + body)
		require.ErrorContains(t, err, "% param sigma = VALUE", body)
		_, err = parseOctaveHeader(head + "% needs: sigma\n" + body)
		require.NoError(t, err, body)
	}
	for _, body := range []string{
		"if nargin < 4, k = 2; end", "if nargin < 2, print_usage(); end", "sigma = max(sigma, eps);", "r.sigma = 7;",
		"if sigma == 0, k = 1; end", "if sigma k = 1; end", "r = 1; % if nargin < 3",
		"r = g();\nfunction s = g(sigma)\nif nargin < 1, sigma = 7; end",
	} {
		_, err := parseOctaveHeader(head + body)
		require.NoError(t, err, body)
	}

	header, err := parseOctaveHeader("function r = f(X, Y, sigma, h, B)\n% param sigma = []\n% param h = []\n% needs: h\n")
	require.NoError(t, err)
	names, types, defaults, _ := header.columns()
	s, err := newSignature(wire.KindEstimator, names, types, defaults)
	require.NoError(t, err)
	var info wire.Info
	require.NoError(t, s.ask(&info, header.describe()))
	require.Equal(t, plugin.NewTold("b", "h"), plugin.Asked(&info))

	_, err = parseOctaveHeader("function r = f(X, Y, eps, tol)\n% param eps = 0.1\n% param tol = eps / 2\n")
	require.ErrorContains(t, err, "the default of tol uses the argument eps")
}
