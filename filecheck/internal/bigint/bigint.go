// Package bigint has integers of any width. It stands in for math/big, which would bring
// fmt and reflect into the WebAssembly module.
package bigint

import (
	"math/bits"
	"slices"
	"strconv"
)

// Int is an integer. The zero value is 0, and no operation changes its operands.
type Int struct {
	negative bool
	limbs    natural
}

// natural is a magnitude in base 2³², least significant limb first, without leading zeros.
type natural []uint32

func newInt(negative bool, n natural) Int {
	n = n.trim()
	return Int{negative && len(n) > 0, n}
}

// FromUint returns n as an Int.
func FromUint(n uint32) Int { return newInt(false, natural{n}) }

// Digits returns how many bytes at the start of text are digits in a base up to 16.
func Digits(text string, base uint32) int {
	n := 0
	for n < len(text) && digitValue(text[n]) < base {
		n++
	}
	return n
}

func digitValue(c byte) uint32 {
	switch {
	case '0' <= c && c <= '9':
		return uint32(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return uint32(c|0x20-'a') + 10
	}
	return 16
}

// Parse reads text, all of which must be digits in base.
func Parse(text string, base uint32) Int {
	var n natural
	for i := 0; i < len(text); {
		chunk, scale := uint64(0), uint64(1)
		for ; i < len(text) && scale < 1<<28; i++ {
			chunk = chunk*uint64(base) + uint64(digitValue(text[i]))
			scale *= uint64(base)
		}
		for j, limb := range n {
			chunk += uint64(limb) * scale
			n[j], chunk = uint32(chunk), chunk>>32
		}
		if chunk != 0 {
			n = append(n, uint32(chunk))
		}
	}
	return Int{limbs: n}
}

// Magnitude writes |x| in base 10 or, in lower case, base 16.
func (x Int) Magnitude(base int) string {
	chunkSize, chunkDigits := uint64(1e9), 9
	if base == 16 {
		chunkSize, chunkDigits = 1<<28, 7
	}
	n := x.limbs
	var chunks []uint64
	for len(n) > 1 {
		var chunk uint64
		n, chunk = n.divideSmall(chunkSize)
		chunks = append(chunks, chunk)
	}
	text := strconv.AppendUint(make([]byte, 0, 24), uint64(n.limb(0)), base)
	for _, chunk := range slices.Backward(chunks) {
		digits := strconv.FormatUint(chunk, base)
		text = append(append(text, "000000000"[:chunkDigits-len(digits)]...), digits...)
	}
	return string(text)
}

// IsNegative reports that x is less than 0.
func (x Int) IsNegative() bool { return x.negative }

// Bits is the length of |x| in binary.
func (x Int) Bits() int {
	if len(x.limbs) == 0 {
		return 0
	}
	return 32*(len(x.limbs)-1) + bits.Len32(x.limbs[len(x.limbs)-1])
}

// Neg returns -x.
func (x Int) Neg() Int { return newInt(!x.negative, x.limbs) }

// Less reports that x < y.
func (x Int) Less(y Int) bool { return x.Sub(y).negative }

// Sub returns x - y.
func (x Int) Sub(y Int) Int { return x.Add(y.Neg()) }

// Add returns x + y.
func (x Int) Add(y Int) Int {
	if x.limbs.less(y.limbs) {
		x, y = y, x
	}
	sign := int64(1)
	if x.negative != y.negative {
		sign = -1
	}
	sum, carry := make(natural, len(x.limbs)+1), int64(0)
	for i := range sum {
		carry += int64(x.limbs.limb(i)) + sign*int64(y.limbs.limb(i))
		sum[i], carry = uint32(carry), carry>>32
	}
	return newInt(x.negative, sum)
}

// Mul returns x × y.
func (x Int) Mul(y Int) Int { return newInt(x.negative != y.negative, x.limbs.times(y.limbs)) }

// Div returns x / y, rounded toward zero. y may not be 0.
func (x Int) Div(y Int) Int { return newInt(x.negative != y.negative, x.limbs.divide(y.limbs)) }

func (n natural) limb(i int) uint32 {
	if i < len(n) {
		return n[i]
	}
	return 0
}

func (n natural) trim() natural {
	for len(n) > 0 && n[len(n)-1] == 0 {
		n = n[:len(n)-1]
	}
	return n
}

func (n natural) less(m natural) bool {
	for i := max(len(n), len(m)) - 1; i >= 0; i-- {
		if n.limb(i) != m.limb(i) {
			return n.limb(i) < m.limb(i)
		}
	}
	return false
}

// times leaves len(n)+len(m) limbs.
func (n natural) times(m natural) natural {
	product := make(natural, len(n)+len(m))
	for i, a := range n {
		carry := uint64(0)
		for j, b := range m {
			carry += uint64(product[i+j]) + uint64(a)*uint64(b)
			product[i+j], carry = uint32(carry), carry>>32
		}
		product[i+len(m)] = uint32(carry)
	}
	return product
}

func (n natural) divideSmall(divisor uint64) (quotient natural, remainder uint64) {
	quotient = make(natural, len(n))
	for i, limb := range slices.Backward(n) {
		remainder = remainder<<32 | uint64(limb)
		quotient[i], remainder = uint32(remainder/divisor), remainder%divisor
	}
	return quotient.trim(), remainder
}

// divide is long division. With the divisor scaled until its top bit is set, the guess
// at each limb of the quotient is never too small and at most 2 too large.
func (n natural) divide(divisor natural) natural {
	if n.less(divisor) {
		return nil
	}
	size := len(divisor)
	scale := natural{1 << bits.LeadingZeros32(divisor[size-1])}
	rest, divisor := n.times(scale), divisor.times(scale)[:size]
	quotient := make(natural, len(rest)-size)
	for i := len(quotient) - 1; i >= 0; i-- {
		window := rest[i : i+size+1]
		guess := min((uint64(window[size])<<32|uint64(window[size-1]))/uint64(divisor[size-1]), 1<<32-1)
		product := divisor.times(natural{uint32(guess)})
		for ; window.less(product); guess-- {
			product.reduce(divisor)
		}
		window.reduce(product)
		quotient[i] = uint32(guess)
	}
	return quotient
}

// reduce subtracts m, which is no greater, from n in place.
func (n natural) reduce(m natural) {
	var borrow uint32
	for i := range n {
		n[i], borrow = bits.Sub32(n[i], m.limb(i), borrow)
	}
}
