package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

// checksumField is the last of a line. It holds the CRC-32 of all the bytes before it.
const checksumField = `,"checksum":"`

func checksum(body []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) }

// body is the line as it is written, up to its checksum.
func (l Line) body() ([]byte, error) {
	l.Checksum = ""
	text, err := json.Marshal(l)
	return bytes.TrimSuffix(text, []byte("}")), err
}

// sealed is the whole line, with its checksum and its line break.
func (l Line) sealed() ([]byte, error) {
	body, err := l.body()
	return append(body, checksumField+checksum(body)+"\"}\n"...), err
}

// verify accepts a line without a checksum, as the first release wrote them.
func (l Line) verify(text []byte) error {
	if l.Checksum == "" {
		return nil
	}
	if end := bytes.LastIndex(text, []byte(checksumField)); end >= 0 && checksum(text[:end]) == l.Checksum {
		return nil
	}
	// A tool may have changed the spacing or the order of the fields, and nothing else.
	decoded, err := l.decode()
	if err != nil {
		return err
	}
	l.Params = json.RawMessage(decoded.Params)
	body, err := l.body()
	if err == nil && checksum(body) != l.Checksum {
		return errors.New("it does not match its checksum, so it has changed since it was written")
	}
	return err
}
