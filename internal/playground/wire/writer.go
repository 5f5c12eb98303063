// Package wire carries the page's calls to the engine: it reads a request as JSON, and writes the response
// in a compact form that site/src/engine/wire.ts reads. encoding/json would add a sixth to the page's download,
// and JSON would triple a response, which can hold an entry for every line.
package wire

// Writer builds one response. Values follow each other without names, in the order of their declarations.
type Writer struct {
	// Numbers holds integers as zigzag varints. A flag is 0 or 1, a list starts with its length, a pointer with
	// a flag that tells whether a value follows, and a string is its length in bytes.
	Numbers []byte
	// Text holds the strings. Invalid UTF-8 passes through, for the page's decoder to replace.
	Text []byte
}

// grown makes room for n more bytes. append grows a large slice by a quarter, and so copies it many times over.
func grown(bytes []byte, n int) []byte {
	return append(make([]byte, 0, 2*len(bytes)+n+n/4), bytes...)
}

// Int writes a number.
func (w *Writer) Int(value int) {
	const longest = 10
	if cap(w.Numbers)-len(w.Numbers) < longest {
		w.Numbers = grown(w.Numbers, longest)
	}
	rest := uint64(value)<<1 ^ uint64(int64(value)>>63)
	for ; rest >= 0x80; rest >>= 7 {
		w.Numbers = append(w.Numbers, byte(rest)|0x80)
	}
	w.Numbers = append(w.Numbers, byte(rest))
}

// Bool writes a flag, and returns it.
func (w *Writer) Bool(value bool) bool {
	if value {
		w.Int(1)
	} else {
		w.Int(0)
	}
	return value
}

// String writes a string.
func (w *Writer) String(value string) {
	if w.Int(len(value)); cap(w.Text)-len(w.Text) < len(value) {
		w.Text = grown(w.Text, len(value))
	}
	w.Text = append(w.Text, value...)
}
