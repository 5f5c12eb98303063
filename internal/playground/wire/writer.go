// Package wire reads and writes the JSON that passes between the page and the engine.
// encoding/json would add a sixth to the page's download.
package wire

import (
	"math"
	"strconv"
)

// Writer builds one JSON value, and places the commas itself.
type Writer struct {
	text       []byte
	afterValue bool
}

// Bytes returns what has been written.
func (w *Writer) Bytes() []byte { return w.text }

// begin prepares for a value of about size bytes.
func (w *Writer) begin(size int) {
	// append grows a large slice by a quarter, which copies a large answer many times over.
	if need := len(w.text) + size + 8; need > cap(w.text) {
		w.text = append(make([]byte, 0, 2*need), w.text...)
	}
	if w.afterValue {
		w.text = append(w.text, ',')
	}
	w.afterValue = true
}

// Open starts an object or an array.
func (w *Writer) Open(bracket byte) {
	w.begin(1)
	w.text, w.afterValue = append(w.text, bracket), false
}

// Close ends an object or an array.
func (w *Writer) Close(bracket byte) {
	w.text, w.afterValue = append(w.text, bracket), true
}

// Key names the next value. The name is not escaped.
func (w *Writer) Key(name string) {
	w.begin(len(name))
	w.text = append(append(append(w.text, '"'), name...), '"', ':')
	w.afterValue = false
}

// Null writes null.
func (w *Writer) Null() {
	w.begin(4)
	w.text = append(w.text, "null"...)
}

// Bool writes true or false.
func (w *Writer) Bool(value bool) {
	w.begin(5)
	w.text = strconv.AppendBool(w.text, value)
}

// Int writes a number.
func (w *Writer) Int(value int) {
	w.begin(20)
	if value < 0 || value > math.MaxInt32/10 {
		w.text = strconv.AppendInt(w.text, int64(value), 10)
		return
	}
	// Answers are mostly offsets, and as wasm this takes a fraction of strconv's time.
	digits := 1
	for bound := 10; value >= bound; bound *= 10 {
		digits++
	}
	text := w.text[:len(w.text)+digits]
	for i := len(text) - 1; i >= len(w.text); i-- {
		text[i], value = '0'+byte(value%10), value/10
	}
	w.text = text
}

// String writes a string. Invalid UTF-8 passes through, for the page's decoder to replace.
func (w *Writer) String(value string) {
	const hex = "0123456789abcdef"
	w.begin(len(value))
	text, start := append(w.text, '"'), 0
	for i := range len(value) {
		c := value[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		text, start = append(text, value[start:i]...), i+1
		switch c {
		case '"', '\\':
			text = append(text, '\\', c)
		case '\n':
			text = append(text, '\\', 'n')
		case '\t':
			text = append(text, '\\', 't')
		default:
			text = append(text, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	w.text = append(append(text, value[start:]...), '"')
}
