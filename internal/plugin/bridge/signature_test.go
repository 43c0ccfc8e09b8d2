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

	_, err = newSignature([]string{"rate"}, []string{"required"}, []string{""})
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
