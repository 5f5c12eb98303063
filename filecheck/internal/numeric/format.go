// Package numeric parses and evaluates FileCheck's [[#...]] blocks.
package numeric

import (
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/filecheck/internal/bigint"
)

// Format says how a number is spelled. The zero value is no format.
type Format struct {
	verb      byte // 'u', 'd', 'x' or 'X'
	alternate bool // with a leading 0x
	precision int  // the least number of digits
}

func (f Format) base() int {
	if f.verb|0x20 == 'x' {
		return 16
	}
	return 10
}

func (f Format) name() string { return "%" + string(f.verb) }

// Wildcard returns a regular expression for any number in this format.
func (f Format) Wildcard() string {
	lead, letters := "", ""
	switch f.verb {
	case 'd':
		lead = "-?"
	case 'x':
		letters = "a-f"
	case 'X':
		letters = "A-F"
	}
	if f.alternate {
		lead = "0x"
	}
	digit := "[0-9" + letters + "]"
	if f.precision == 0 {
		return lead + digit + "+"
	}
	return lead + "([1-9" + letters + "]" + digit + "*)?" + digit + "{" + strconv.Itoa(f.precision) + "}"
}

// spell writes n in this format, unless it is negative and the format has no sign.
func (f Format) spell(n bigint.Int) (text string, ok bool) {
	text = n.Magnitude(f.base())
	if f.verb == 'X' {
		text = strings.ToUpper(text)
	}
	text = strings.Repeat("0", max(f.precision-len(text), 0)) + text
	switch {
	case n.IsNegative():
		return "-" + text, f.verb == 'd'
	case f.alternate:
		return "0x" + text, true
	}
	return text, true
}

// read returns the value of text that matched in this format.
func (f Format) read(text string) (n bigint.Int, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	if f.alternate {
		text = strings.TrimPrefix(text, "0x")
	}
	base := uint32(f.base())
	if n, ok = parseDigits(text[:bigint.Digits(text, base)], base); negative {
		n = n.Neg()
	}
	return n, ok
}

// Arithmetic is quadratic in the width of its values, so that is limited.
const (
	maxBits = 1 << 18
	tooWide = "value is wider than the limit of 262144 bits"
)

func parseDigits(digits string, base uint32) (n bigint.Int, ok bool) {
	if digits = strings.TrimLeft(digits, "0"); len(digits) > maxBits {
		return n, false
	}
	n = bigint.Parse(digits, base)
	return n, n.Bits() <= maxBits
}
