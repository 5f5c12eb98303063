package wire

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Reader reads JSON as JSON.stringify writes it, without blanks. After a fault every
// method returns a zero value, so the caller checks Valid once, at the end.
type Reader struct {
	rest   string
	broken bool
}

// NewReader returns a Reader of text.
func NewReader(text string) *Reader { return &Reader{rest: text} }

// Valid reports that the whole text was read without a fault.
func (r *Reader) Valid() bool { return !r.broken && r.rest == "" }

// Reject marks the text as faulty.
func (r *Reader) Reject() { r.rest, r.broken = "", true }

func (r *Reader) accept(token string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, token)
	return found
}

// Open reads a punctuation mark, such as the start of an object or an array.
func (r *Reader) Open(mark byte) {
	if !r.accept(string(mark)) {
		r.Reject()
	}
}

// More reports whether another member follows, and otherwise reads the closing bracket.
func (r *Reader) More(bracket byte) bool {
	if r.broken || r.accept(string(bracket)) {
		return false
	}
	r.accept(",")
	return true
}

// Key reads a member's name.
func (r *Reader) Key() string {
	name := r.String()
	r.Open(':')
	return name
}

// Null reads null, if that is next.
func (r *Reader) Null() bool { return r.accept("null") }

// Bool reads true or false.
func (r *Reader) Bool() bool {
	if r.accept("true") {
		return true
	}
	if !r.accept("false") {
		r.Reject()
	}
	return false
}

// Int reads a whole number.
func (r *Reader) Int() int {
	rest := strings.TrimLeft(r.rest, "-0123456789")
	value, err := strconv.Atoi(r.rest[:len(r.rest)-len(rest)])
	if r.rest = rest; err != nil {
		r.Reject()
	}
	return value
}

// String reads a string. Half of a surrogate pair becomes U+FFFD, which is as wide.
func (r *Reader) String() string {
	r.Open('"')
	var text strings.Builder
	for quote := -1; ; {
		rest := r.rest
		if quote < 0 { // it was escaped, or has not been looked for
			if quote = strings.IndexByte(rest, '"'); quote < 0 {
				r.Reject()
				return ""
			}
			text.Grow(quote)
		}
		i := strings.IndexByte(rest[:quote], '\\')
		if i < 0 {
			text.WriteString(rest[:quote])
			r.rest = rest[quote+1:]
			return text.String()
		}
		r.rest = rest[i+1:]
		text.WriteString(rest[:i])
		text.WriteRune(r.escape())
		quote -= len(rest) - len(r.rest)
	}
}

// escape reads what follows a backslash.
func (r *Reader) escape() rune {
	if r.rest != "" {
		if i := strings.IndexByte(`nt"\/bfr`, r.rest[0]); i >= 0 {
			r.rest = r.rest[1:]
			return rune("\n\t\"\\/\b\f\r"[i])
		}
	}
	if len(r.rest) >= 5 && r.rest[0] == 'u' {
		if code, err := strconv.ParseUint(r.rest[1:5], 16, 16); err == nil {
			r.rest = r.rest[5:]
			if utf16.IsSurrogate(rune(code)) {
				return utf8.RuneError
			}
			return rune(code)
		}
	}
	r.Reject()
	return 0
}
