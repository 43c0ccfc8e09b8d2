package wire

import (
	"context"
	"fmt"
	"math"
	"net"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
)

// BenchmarkCodec reports the time of a call with plain protocol buffers, over that with Codec.
func BenchmarkCodec(b *testing.B) {
	eachSize(b, func(b *testing.B, request *FitRequest) {
		defer Ballast()()
		ours := connect(b, Codec)
		plain := connect(b, encoding.GetCodecV2(grpcproto.Name))
		var with, without time.Duration
		for b.Loop() {
			with += timeCalls(b, ours, request)
			without += timeCalls(b, plain, request)
		}
		b.ReportMetric(without.Seconds()/with.Seconds(), "without/with")
	})
}

// BenchmarkBallast reports the time of a call without the ballast, over that with it.
func BenchmarkBallast(b *testing.B) {
	eachSize(b, func(b *testing.B, request *FitRequest) {
		client := connect(b, Codec)
		var with, without time.Duration
		for b.Loop() {
			release := Ballast()
			with += timeCalls(b, client, request)
			release()
			without += timeCalls(b, client, request)
		}
		b.ReportMetric(without.Seconds()/with.Seconds(), "without/with")
	})
}

// eachSize runs a benchmark at the default size and at a large one.
func eachSize(b *testing.B, run func(*testing.B, *FitRequest)) {
	for _, size := range []struct{ n, p, m int }{{500, 50, 20}, {5000, 100, 30}} {
		x, y := mat.NewDense(size.n, size.p, nil), mat.NewDense(size.n, size.m, nil)
		b.Run(fmt.Sprintf("n=%d", size.n), func(b *testing.B) {
			run(b, &FitRequest{X: NewMatrix(x), Y: NewMatrix(y)})
		})
	}
}

// timeCalls makes enough calls to span several collections. It collects first, so that
// the collector's pace is that of the present heap.
func timeCalls(b *testing.B, client EstimatorClient, request *FitRequest) time.Duration {
	const traffic = 100 << 20
	runtime.GC()
	start := time.Now()
	for range traffic / len(request.X.Data) {
		_, err := client.Fit(b.Context(), request)
		require.NoError(b, err)
	}
	return time.Since(start)
}

// connect serves an idle estimator on a socket, with a plugin's settings but in this process.
func connect(b *testing.B, codec encoding.CodecV2) EstimatorClient {
	path := filepath.Join(b.TempDir(), "s")
	listener, err := net.Listen("unix", path)
	require.NoError(b, err)
	server := grpc.NewServer(
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.StaticStreamWindowSize(Window),
		grpc.StaticConnWindowSize(Window),
		grpc.ForceServerCodecV2(codec),
		grpc.ReadBufferSize(Buffer),
		grpc.NumStreamWorkers(1),
	)
	RegisterEstimatorServer(server, idleEstimator{})
	go func() { _ = server.Serve(listener) }()
	b.Cleanup(server.Stop)

	conn, err := grpc.NewClient("unix:"+path,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(Window),
		grpc.WithStaticConnWindowSize(Window),
		grpc.WithWriteBufferSize(Buffer),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(codec)),
	)
	require.NoError(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	return NewEstimatorClient(conn)
}

// idleEstimator answers at once, with a permutation and coefficients of the right size.
type idleEstimator struct{ UnimplementedEstimatorServer }

func (idleEstimator) Fit(_ context.Context, request *FitRequest) (*FitResponse, error) {
	return &FitResponse{
		Permutation:  NewPermutation(make([]int, request.Y.Rows)),
		Coefficients: NewMatrix(mat.NewDense(int(request.X.Cols), int(request.Y.Cols), nil)),
	}, nil
}
