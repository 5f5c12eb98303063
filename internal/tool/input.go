package tool

import (
	"errors"
	"io"
)

// MaxFileSize is the most bytes that a command reads from one file or stream.
const MaxFileSize = 256 << 20

// ErrTooLarge is the error for a file or stream past MaxFileSize.
var ErrTooLarge = errors.New("file is larger than the limit of 256 MB")

// ReadAll reads r to its end, unless that is past MaxFileSize.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, ErrTooLarge
	}
	return data, err
}

// ReadInput reads a file or, if name is "-", standard input.
func (env *Env) ReadInput(name string) ([]byte, error) {
	if name == "-" {
		return ReadAll(env.Stdin)
	}
	return env.ReadFile(name)
}
