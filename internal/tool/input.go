package tool

import (
	"bytes"
	"errors"
	"io"
	"runtime"
)

// MaxFileSize is the most bytes that a command reads from one file or stream.
const MaxFileSize = 256 << 20

// ErrTooLarge is the error for a file or stream past MaxFileSize.
var ErrTooLarge = errors.New("file is larger than the limit of 256 MB")

// ReadAll reads r to its end, unless that is past MaxFileSize. Unlike io.ReadAll it
// never holds more than twice the data, and hands half of that back.
func ReadAll(r io.Reader) ([]byte, error) {
	const firstChunk, largestChunk, worthCollecting = 4 << 10, 1 << 20, 32 << 20
	if inMemory, ok := r.(*bytes.Reader); ok && inMemory.Len() <= MaxFileSize {
		data := make([]byte, inMemory.Len())
		_, err := io.ReadFull(r, data)
		return data, err
	}
	var chunks [][]byte
	total := 0
	for size := firstChunk; total <= MaxFileSize; size = min(2*size, largestChunk) {
		chunk := make([]byte, size)
		n, err := io.ReadFull(r, chunk)
		chunks, total = append(chunks, chunk[:n]), total+n
		switch {
		case err == nil || total > MaxFileSize:
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			data := bytes.Join(chunks, nil)
			if total > worthCollecting {
				runtime.GC()
			}
			return data, nil
		default:
			return nil, err
		}
	}
	return nil, ErrTooLarge
}

// ReadInput reads a file or, if name is "-", standard input.
func (env *Env) ReadInput(name string) ([]byte, error) {
	if name == "-" {
		return ReadAll(env.Stdin)
	}
	return env.ReadFile(name)
}
