package wire

import (
	"bufio"
	"bytes"
	"context"
	"math"
	"os"
	"strings"

	"golang.org/x/sys/unix"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"
)

// TraySize is the most bytes of X and Y that a tray holds. A larger dataset takes so long to fit
// that gRPC's cost does not show.
const TraySize = 16 << 20

// trayBuffer holds a usual message whole, which is then decoded in place.
const trayBuffer = 64 << 10

// A Tray is a shorter way than gRPC for the fits of one plugin process. X and Y go through shared
// memory, and the other fields through a socket, where one goroutine on each side does all the work.
// BenchmarkTray shows what that buys. A nil or closed Tray holds nothing.
type Tray struct {
	memory []byte
	// The host's end blocks. Go's poller can leave one worker's answer unread while another worker computes.
	socket *os.File
	stream *bufio.ReadWriter
}

// openTray takes over the socket, unless it fails. The memory's file is no longer needed afterwards.
func openTray(memory, socket *os.File, access int) (*Tray, error) {
	mapped, err := unix.Mmap(int(memory.Fd()), 0, TraySize, access, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	stream := bufio.NewReadWriter(bufio.NewReaderSize(socket, trayBuffer), bufio.NewWriterSize(socket, trayBuffer))
	return &Tray{memory: mapped, socket: socket, stream: stream}, nil
}

// Close releases the tray. It may be called again.
func (t *Tray) Close() {
	if t == nil || t.memory == nil {
		return
	}
	_ = t.socket.Close()
	_ = unix.Munmap(t.memory) // It fails only for memory that is not mapped.
	t.memory = nil
}

// Holds reports whether the request's X and Y fit.
func (t *Tray) Holds(r *FitRequest) bool {
	return t != nil && len(r.X.Data)+len(r.Y.Data) <= len(t.memory)
}

// Fit is [EstimatorClient.Fit] for a request that the tray holds, and fails with the same codes.
// After a broken or cancelled call, the tray serves no other.
func (t *Tray) Fit(ctx context.Context, request *FitRequest) (*FitResponse, error) {
	disarm := context.AfterFunc(ctx, t.hangUp)
	x, y := request.X, request.Y
	copy(t.memory, x.Data)
	copy(t.memory[len(x.Data):], y.Data)
	request.X, request.Y = x.shape(), y.shape()
	err := t.send(request)
	request.X, request.Y = x, y

	outcome, response := &statuspb.Status{}, &FitResponse{}
	if err == nil {
		err = t.receive(response, outcome)
	}
	if !disarm() {
		return nil, status.Error(codes.Canceled, ctx.Err().Error())
	}
	if err != nil {
		return nil, status.Errorf(codes.Unavailable, "the plugin's connection broke: %v", err)
	}
	return response, status.ErrorProto(outcome)
}

// hangUp ends any read or write, which closing the socket would not.
func (t *Tray) hangUp() {
	// Both calls fail only if the socket is closed already.
	if raw, err := t.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { _ = unix.Shutdown(int(descriptor), unix.SHUT_RDWR) })
	}
}

// serve answers each request with a response and a status, until the host hangs up.
func (t *Tray) serve(server EstimatorServer) {
	defer t.socket.Close()
	for {
		request := &FitRequest{}
		if t.receive(request) != nil {
			return
		}
		response, err := t.answer(server, request)
		if t.reply(response, err) != nil {
			return
		}
	}
}

// answer copies X and Y off the tray, since an estimator may overwrite them, or keep them as scratch.
func (t *Tray) answer(server EstimatorServer, request *FitRequest) (*FitResponse, error) {
	rest := t.memory
	for _, m := range []*Matrix{request.X, request.Y} {
		size := 8 * int(m.Rows) * int(m.Cols)
		m.Data = bytes.Clone(rest[:size])
		rest = rest[size:]
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	return server.Fit(ctx, request)
}

func (t *Tray) reply(response *FitResponse, err error) error {
	// Nothing is written of a response that cannot be encoded, as when a text is not UTF-8.
	if _, errEncode := protodelim.MarshalTo(t.stream, response); errEncode != nil {
		err = status.Errorf(codes.Internal, "the answer cannot be sent: %v", errEncode)
		_, _ = protodelim.MarshalTo(t.stream, &FitResponse{}) // The stream keeps any error for the next write.
	}
	outcome := status.Convert(err)
	return t.send(&statuspb.Status{Code: int32(outcome.Code()), Message: strings.ToValidUTF8(outcome.Message(), "?")})
}

func (t *Tray) send(message proto.Message) error {
	if _, err := protodelim.MarshalTo(t.stream, message); err != nil {
		return err
	}
	return t.stream.Flush()
}

func (t *Tray) receive(messages ...proto.Message) error {
	options := protodelim.UnmarshalOptions{MaxSize: math.MaxInt32}
	for _, message := range messages {
		if err := options.UnmarshalFrom(t.stream.Reader, message); err != nil {
			return err
		}
	}
	return nil
}
