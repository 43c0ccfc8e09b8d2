package uses

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
)

// textProbe is how far git looks for a zero byte, before it takes a file for text.
const textProbe = 8000

// HashFile returns the SHA-256 of a file. Text is hashed with LF for CRLF, since git changes one into the
// other between systems.
func HashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bufio.NewReaderSize(file, textProbe)
	start, _ := content.Peek(textProbe) // Reading meets any error again.
	hash := sha256.New()
	if bytes.IndexByte(start, 0) >= 0 {
		_, err = io.Copy(hash, content)
	} else {
		err = copyWithLF(hash, content)
	}
	return hash.Sum(nil), err
}

func copyWithLF(out io.Writer, text *bufio.Reader) error {
	for {
		line, err := text.ReadBytes('\n')
		if bare, ok := bytes.CutSuffix(line, []byte("\r\n")); ok {
			line = append(bare, '\n') //nolint:gocritic // The line is shortened in place.
		}
		_, _ = out.Write(line) // A hash takes everything.
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
