package wire

import (
	"bytes"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// These are field numbers in the .proto file: of X and Y in a request, and of a matrix's data.
const xField, yField, dataField = 3, 4, 3

// longestHeader is two tags of one byte, and two lengths of up to ten.
const longestHeader = 22

// Codec reads and writes plain protocol buffers, with fewer copies of X and Y. It sends
// their bytes first, in fields that any reader merges with their shapes.
// BenchmarkCodec shows what that buys.
var Codec encoding.CodecV2 = codec{encoding.GetCodecV2(grpcproto.Name)}

type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	r, ok := v.(*FitRequest)
	if !ok || r.X == nil || r.Y == nil {
		return c.CodecV2.Marshal(v)
	}
	x, y := r.X, r.Y
	r.X, r.Y = x.shape(), y.shape()
	rest, err := proto.Marshal(r)
	r.X, r.Y = x, y
	return mem.BufferSlice{
		dataHeader(xField, len(x.Data)), mem.SliceBuffer(x.Data),
		dataHeader(yField, len(y.Data)), mem.SliceBuffer(y.Data),
		mem.SliceBuffer(rest),
	}, err
}

// dataHeader is what comes before the bytes of a matrix that has only its data, of this size.
func dataHeader(field protowire.Number, size int) mem.SliceBuffer {
	inner := protowire.AppendTag(nil, dataField, protowire.BytesType)
	inner = protowire.AppendVarint(inner, uint64(size))
	outer := protowire.AppendTag(nil, field, protowire.BytesType)
	outer = protowire.AppendVarint(outer, uint64(len(inner)+size))
	return append(outer, inner...)
}

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	r, ok := v.(*FitRequest)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	in := data.Reader()
	defer in.Close()
	r.X = takeData(in, xField)
	r.Y = takeData(in, yField)
	return proto.UnmarshalOptions{Merge: true}.Unmarshal(peek(in, in.Remaining()), r)
}

// takeData reads a matrix's bytes if they come next as Marshal writes them.
func takeData(in *mem.Reader, field protowire.Number) *Matrix {
	start := peek(in, longestHeader)
	var size uint64
	rest := start
	for range 4 { // A header is a tag, a length, a tag and the size.
		value, width := protowire.ConsumeVarint(rest)
		size = value
		rest = rest[max(width, 0):]
	}
	header := dataHeader(field, int(size))
	if size > uint64(in.Remaining()) || !bytes.HasPrefix(start, header) || len(header)+int(size) > in.Remaining() {
		return nil
	}
	_, _ = in.Discard(len(header))
	m := &Matrix{Data: peek(in, int(size))}
	_, _ = in.Discard(int(size))
	return m
}

// peek copies up to so many bytes, to memory that it need not clear first.
func peek(in *mem.Reader, size int) []byte {
	parts, _ := in.Peek(min(size, in.Remaining()), nil)
	return bytes.Join(parts, nil)
}
