package syntax

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

func (l *lexer) number(t *Token, start int) {
	first, second := l.text[start]-'0', l.byteAt(start+1)
	switch {
	case !is(second, wordPart): // most numbers have one digit or two
		l.emit(t, Integer, start, start+1)
		t.Int = int64(first)
	case first != 0 && second-'0' < 10 && !is(l.byteAt(start+2), wordPart):
		l.emit(t, Integer, start, start+2)
		t.Int = int64(first*10 + second - '0')
	case l.text[start] != '0' || second == '.':
		end := l.skip(start, digit)
		switch c := l.byteAt(end); c {
		case '.':
			l.decimalReal(t, start, end+1)
		case 'e', 'E':
			l.decimalReal(t, start, end)
		default:
			l.integer(t, start, start, end, 10, "")
		}
	case second|0x20 == 'x':
		end := l.skip(start+2, hexDigit)
		if c := l.byteAt(end); c == '.' || c|0x20 == 'p' {
			l.hexReal(t, start, end)
			return
		}
		l.integer(t, start, start+2, end, 16, "invalid hexadecimal number")
	case second|0x20 == 'b' && is(l.byteAt(start+2), digit): // a bare 0b names a local label
		end := start + 2
		for l.byteAt(end)|1 == '1' {
			end++
		}
		l.integer(t, start, start+2, end, 2, "invalid binary number")
	default:
		l.integer(t, start, start, l.skip(start, digit), 8, "invalid octal number")
	}
}

// DigitValue returns the value of a digit in any base up to 36, and 36 for another byte.
func DigitValue(c byte) uint64 {
	switch {
	case c-'0' < 10:
		return uint64(c - '0')
	case (c|0x20)-'a' < 26:
		return uint64((c|0x20)-'a') + 10
	}
	return 36
}

// integer makes a token of the number at start, whose digits are text[first:end].
func (l *lexer) integer(t *Token, start, first, end int, base uint64, problem string) {
	if first == end {
		l.fail(t, start, end, problem)
		return
	}
	var value, overflow uint64
	for i := first; i < end; i++ {
		d := DigitValue(l.text[i])
		if d >= base {
			l.fail(t, start, end, problem)
			return
		}
		if value < 1<<59 {
			value = value*base + d
			continue
		}
		high, low := bits.Mul64(value, base)
		var carry uint64
		value, carry = bits.Add64(low, d, 0)
		overflow |= high | carry
	}
	l.emit(t, Integer, start, end)
	t.Int = int64(value)
	if overflow != 0 {
		t.Kind = BigNum
	}
	// C's suffixes are ignored.
	if c := l.byteAt(end) | 0x20; c == 'u' || c == 'l' {
		for _, suffix := range [...]byte{'u', 'l', 'l'} {
			if l.byteAt(l.at)|0x20 == suffix {
				l.at++
			}
		}
	}
}

// decimalReal reads the fraction and exponent, from i, of the number at start.
func (l *lexer) decimalReal(t *Token, start, i int) {
	i = l.skip(i, digit)
	switch l.byteAt(i) {
	case '+', '-':
		l.fail(t, i, i, "invalid sign in float literal")
		return
	case 'e', 'E':
		i = l.skip(l.skipSign(i+1), digit)
	}
	l.emit(t, Real, start, i)
}

func (l *lexer) skipSign(i int) int {
	if c := l.byteAt(i); c == '+' || c == '-' {
		return i + 1
	}
	return i
}

// hexReal reads the fraction and exponent, from i, of the number at start.
func (l *lexer) hexReal(t *Token, start, i int) {
	const problem = "invalid hexadecimal floating-point constant: expected "
	digits := i - (start + 2)
	if l.byteAt(i) == '.' {
		end := l.skip(i+1, hexDigit)
		digits, i = digits+end-(i+1), end
	}
	if digits == 0 {
		l.fail(t, start, i, problem+"at least one significand digit")
		return
	}
	if l.byteAt(i)|0x20 != 'p' {
		l.fail(t, start, i, problem+"exponent part 'p'")
		return
	}
	i = l.skipSign(i + 1)
	if end := l.skip(i, digit); end > i {
		l.emit(t, Real, start, end)
	} else {
		l.fail(t, start, i, problem+"at least one exponent digit")
	}
}

// ParseReal returns the value of a Real token. A value too large is infinite.
func ParseReal(text string) (float64, bool) { return ParseFloat(text, 64) }

// ParseFloat is ParseReal rounded once, to a float of 32 or 64 bits.
func ParseFloat(text string, size int) (float64, bool) {
	if !strings.ContainsAny(text, "xX") {
		text = strings.TrimRight(text, "eE+-") // an exponent may have no digits
	}
	value, err := strconv.ParseFloat(text, size)
	return value, err == nil || math.IsInf(value, 0)
}
