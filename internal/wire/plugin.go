// Package wire is the protocol between the host and its plugin processes.
//
// Start at estimator.proto, from which the .pb.go files are generated. [Serve] is a plugin's end of it.
package wire

//go:generate go run github.com/bufbuild/buf/cmd/buf@v1.75.0 generate

import (
	"context"
	"math"
	"os"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// PluginName is the one service a plugin process dispenses.
const PluginName = "estimator"

// Window is the gRPC flow-control window: large, so that a dataset crosses
// without waiting for acknowledgements.
const Window = 16 << 20

// Buffer is how much gRPC reads or writes in one system call.
const Buffer = 256 << 10

// Socket is the room that the host asks for in a socket. The system may grant less.
const Socket = 2 << 20

// Ballast spaces out garbage collections, which a small heap would have in every
// call. Its pages are never touched, so it takes no memory. Call what it returns last.
// BenchmarkBallast shows what it buys.
func Ballast() (release func()) {
	ballast := make([]byte, 16<<20)
	return func() { runtime.KeepAlive(ballast) }
}

// Handshake identifies the protocol and its version.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "UNSHUFFLE_PLUGIN",
	MagicCookieValue: "estimator",
}

// Plugin adapts the Estimator service to go-plugin. The host leaves Impl nil.
type Plugin struct {
	plugin.NetRPCUnsupportedPlugin
	Impl EstimatorServer
}

// GRPCServer implements plugin.GRPCPlugin.
func (p *Plugin) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	RegisterEstimatorServer(server, p.Impl)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin.
func (p *Plugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewEstimatorClient(conn), nil
}

// Serve answers the host until it hangs up.
func Serve(server EstimatorServer) {
	defer Ballast()()
	// go-plugin reroutes both streams through gRPC, which loses whatever is
	// printed just before a crash. The host reads the real ones.
	stdout, stderr := os.Stdout, os.Stderr
	restoreStreams := sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
	intercept := func(
		ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
	) (any, error) {
		restoreStreams()
		return handle(ctx, request)
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{PluginName: &Plugin{Impl: server}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(math.MaxInt32),
				grpc.StaticStreamWindowSize(Window),
				grpc.StaticConnWindowSize(Window),
				grpc.ForceServerCodecV2(Codec),
				grpc.ReadBufferSize(Buffer),
				grpc.NumStreamWorkers(1),
				grpc.UnaryInterceptor(intercept),
			)...)
		},
	})
}
