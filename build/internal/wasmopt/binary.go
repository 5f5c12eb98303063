package wasmopt

import "encoding/binary"

// reader takes values off the front of a module's bytes. After a fault it returns zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) number() int {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value >= 1<<32 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(value)
}

func (r *reader) signed() (value int64) {
	for shift := 0; !r.failed; shift += 7 {
		b := r.byte()
		if b < 0x80 {
			return value | int64(int8(b<<1)>>1)<<shift
		}
		value |= int64(b&0x7f) << shift
	}
	return 0
}

func (r *reader) byte() byte {
	if taken := r.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// vector takes bytes that follow their count.
func (r *reader) vector() []byte { return r.take(r.number()) }

func appendVector(dst, bytes []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(bytes))), bytes...)
}

func appendSigned(dst []byte, value int64) []byte {
	for ; value < -64 || value > 63; value >>= 7 {
		dst = append(dst, byte(value)|0x80)
	}
	return append(dst, byte(value)&0x7f)
}
