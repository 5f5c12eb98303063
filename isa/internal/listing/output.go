// Package listing writes what llvm-mc prints: the listing and the log of messages.
package listing

import (
	"io"
	"slices"
)

// Streams are where an Output goes as it is made.
type Streams struct {
	Listing, Print, Log io.Writer
}

// Output gathers the listing and the log. With Streams it passes them on in the order
// in which llvm-mc's would reach a pipe; without, it keeps them.
type Output struct {
	// Text is the listing, less what has been streamed. Callers append whole lines to
	// it, and end each with EndLine.
	Text []byte
	// Log is the log, less what has been streamed. See StartMessage.
	Log []byte

	Streams *Streams
	// Discard drops the listing.
	Discard bool
	// CommentColumn is where comments start.
	CommentColumn int

	sourceComments []byte
	printed        []byte
}

const (
	// llvm-mc writes its listing in blocks of this size and its messages at once, and
	// tests that merge the two streams depend on the resulting order.
	block = 4096
	// batch is how much is gathered for one write.
	batch = 64 << 10
)

// Reserve makes room for n more elements. It doubles where append would grow a large
// slice by a quarter, and so copy it five times over.
func Reserve[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return slices.Grow(s, len(s)+n)
	}
	return s
}

// due returns how much of Text llvm-mc would have written by now.
func (o *Output) due() int { return max(len(o.Text)-1, 0) / block * block }

// EndLine ends the listing's line, after any comments kept from the source.
func (o *Output) EndLine() {
	o.flushSourceComments()
	o.endLine()
}

func (o *Output) endLine() {
	if o.Discard {
		o.Text = o.Text[:0]
		return
	}
	o.Text = append(o.Text, '\n')
	if o.Streams != nil && len(o.Text) > batch {
		o.writeText(o.due())
	}
}

// StartMessage must be called before a message is appended to Log.
func (o *Output) StartMessage() {
	switch {
	case o.Streams == nil:
		o.Log = Reserve(o.Log, block)
	case o.due() > 0:
		o.writeText(o.due())
	case len(o.Log) > batch:
		o.writeLog()
	}
}

// Message adds a finished text to the log.
func (o *Output) Message(text string) {
	o.StartMessage()
	o.Log = append(o.Log, text...)
}

// Print writes a line to the standard output, ahead of the listing that llvm-mc still holds.
func (o *Output) Print(text string) {
	if o.Streams == nil || o.Discard { // without a listing, llvm-mc holds this text to the end
		o.printed = append(append(o.printed, text...), '\n')
		return
	}
	o.writeText(o.due())
	_, _ = io.WriteString(o.Streams.Print, text+"\n")
}

// Printed returns the lines given to Print, if there are no Streams.
func (o *Output) Printed() []byte { return o.printed }

// Close writes what is left.
func (o *Output) Close() {
	if o.Streams != nil {
		if o.writeText(len(o.Text)); len(o.printed) > 0 {
			_, _ = o.Streams.Print.Write(o.printed)
		}
	}
}

// The writers belong to the caller, which is the one to notice their errors.

func (o *Output) writeLog() {
	if len(o.Log) > 0 {
		_, _ = o.Streams.Log.Write(o.Log)
		o.Log = o.Log[:0]
	}
}

func (o *Output) writeText(n int) {
	o.writeLog()
	if n > 0 && !o.Discard {
		_, _ = o.Streams.Listing.Write(o.Text[:n])
		o.Text = o.Text[:copy(o.Text, o.Text[n:])]
	}
}
