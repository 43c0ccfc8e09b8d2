package wire

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

func TestTheCodecAndPlainProtobufReadEachOther(t *testing.T) {
	for _, rows := range []int{1, 16, 5000} {
		x := mat.NewDense(rows, 3, nil)
		x.Apply(func(i, j int, _ float64) float64 { return float64(i - j) }, x)
		y := x.Slice(0, rows, 1, 2).(*mat.Dense)
		want := &FitRequest{Params: map[string]string{"c": "1"}, X: NewMatrix(x), Y: NewMatrix(y), Seed: 7}
		ours, err := Codec.Marshal(want)
		require.NoError(t, err)
		plain, err := proto.Marshal(want)
		require.NoError(t, err)

		got := &FitRequest{}
		require.NoError(t, proto.Unmarshal(ours.Materialize(), got))
		require.True(t, proto.Equal(want, got))
		for _, message := range [][]byte{ours.Materialize(), plain} {
			var frames mem.BufferSlice
			for frame := range slices.Chunk(message, 5) {
				frames = append(frames, mem.SliceBuffer(frame))
			}
			got = &FitRequest{}
			require.NoError(t, Codec.Unmarshal(frames, got))
			require.True(t, proto.Equal(want, got))
			require.Error(t, Codec.Unmarshal(frames[:3], &FitRequest{}))
		}
	}
}
