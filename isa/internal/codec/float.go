package codec

import "math"

// floatFormat is a binary floating-point format narrower than float64.
type floatFormat struct{ exponentBits, fractionBits int }

var (
	half   = floatFormat{5, 10}
	bfloat = floatFormat{8, 7}
	single = floatFormat{8, 23}
)

// round converts the bits of a float64, to nearest even. It reports false if the value overflows, or
// loses precision because it is too small.
func (f floatFormat) round(double uint64) (bits uint64, inRange bool) {
	sign := double >> 63 << (f.exponentBits + f.fractionBits)
	infinity := (uint64(1)<<f.exponentBits - 1) << f.fractionBits
	value := math.Abs(math.Float64frombits(double))
	if value == 0 {
		return sign, true
	}
	if math.IsInf(value, 0) {
		return sign | infinity, true
	}
	minExponent := 2 - 1<<(f.exponentBits-1)
	_, exponent := math.Frexp(value)
	exponent = max(exponent-1, minExponent)
	scaled := math.Ldexp(value, f.fractionBits-exponent)
	rounded := math.RoundToEven(scaled)
	// The significand's leading one carries into the exponent, so subnormals need no case of their own.
	bits = uint64(exponent-minExponent)<<f.fractionBits + uint64(rounded)
	if bits >= infinity {
		return sign | infinity, false
	}
	return sign | bits, rounded == scaled || bits>>f.fractionBits != 0
}

// halfToDouble returns the bits of the float64 that equals a finite f16.
func halfToDouble(bits int64) int64 {
	exponent, significand := int(bits>>10&31), bits&1023
	if exponent > 0 {
		significand |= 1024
	}
	return bits>>15<<63 | int64(math.Float64bits(math.Ldexp(float64(significand), max(exponent, 1)-25)))
}
