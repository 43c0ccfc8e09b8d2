package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// estimatesSuffix ends a run's file of answers, which lie end to end as the protocol encodes them.
const estimatesSuffix = ".estimates"

// Keep stores an answer, and says where it is. Call it before appending its record.
func (w *Writer) Keep(answer *wire.FitResponse) (kept *record.Kept, err error) {
	encoded, err := proto.Marshal(answer)
	if err != nil {
		return nil, err
	}
	err = w.attempt(func() (err error) {
		name := w.run.ID + estimatesSuffix
		if w.estimates == nil {
			w.estimates, err = os.OpenFile(filepath.Join(w.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if err != nil {
				return err
			}
		}
		kept = &record.Kept{File: name, At: w.keptBytes, Bytes: int64(len(encoded)), Checksum: checksum(encoded)}
		w.keptBytes += kept.Bytes
		_, err = w.estimates.Write(encoded)
		return err
	})
	return kept, err
}

// LoadEstimate reads an answer that was kept in this folder.
func LoadEstimate(dir string, kept *record.Kept) (*wire.FitResponse, error) {
	if filepath.Base(kept.File) != kept.File || !strings.HasSuffix(kept.File, estimatesSuffix) {
		return nil, errors.New("a record names no file of estimates")
	}
	file, err := os.Open(filepath.Join(dir, kept.File))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	encoded, err := io.ReadAll(io.NewSectionReader(file, kept.At, kept.Bytes))
	if err != nil {
		return nil, err
	}
	if checksum(encoded) != kept.Checksum {
		return nil, errors.New(file.Name() + " is damaged")
	}
	answer := &wire.FitResponse{}
	return answer, proto.Unmarshal(encoded, answer)
}
