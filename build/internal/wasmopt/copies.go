package wasmopt

import "slices"

// The sizes of the copies and clearings that are spelt out. For these, memory.copy and memory.fill cost far
// more in calling the browser than in moving bytes.
const smallestSpelt, largestSpelt = 16, 160

// spellOut writes a memory.copy or memory.fill of a small constant size as loads and stores, if it is one.
func (s *simplifier) spellOut(o opcode) bool {
	size, middle := s.operand(1), s.operand(2)
	if len(size) != 1 || size[0].op != i32Const || size[0].value < smallestSpelt || size[0].value > largestSpelt ||
		o == memoryFill && (len(middle) != 1 || !startsWith(middle, with(i32Const, 0))) {
		return false
	}
	pieces := piecesOf(s.takeConstant())
	if o == memoryFill {
		s.takeConstant()
		target := s.takeAddresses(copyTarget)[0]
		for _, p := range pieces {
			s.out = append(append(append(s.out, target.base), p.zero...), with(p.store, target.offset+p.at))
		}
	} else {
		addresses := s.takeAddresses(copySource, copyTarget)
		source, target := addresses[0], addresses[1]
		// All is loaded before any is stored, since the two may overlap.
		for _, p := range pieces {
			s.out = append(s.out, target.base, source.base, with(p.load, source.offset+p.at))
		}
		for _, p := range slices.Backward(pieces) {
			s.out = append(s.out, with(p.store, target.offset+p.at))
		}
	}
	s.starts = s.starts[:0]
	return true
}

func (s *simplifier) takeConstant() int64 {
	value := s.out[len(s.out)-1].value
	s.out = s.out[:len(s.out)-1]
	s.pop(1)
	return value
}

// takeAddresses pops the last addresses, the top one first. It returns for each an instruction that pushes
// it again, less an offset.
func (s *simplifier) takeAddresses(uses ...int) (addresses []address) {
	var saves []instruction
	for i, use := range uses {
		offset := s.stackOffset(i + 1)
		if code := s.operand(i + 1); len(code) == 1 && startsWith(code, getSP) {
			s.cutOperand(i+1, 0)
			addresses = append(addresses, address{getSP, offset})
		} else {
			saves = append(saves, with(localSet, s.f.local(use)))
			addresses = append(addresses, address{with(localGet, s.f.local(use)), offset})
		}
	}
	s.out = append(s.out, saves...)
	return addresses
}

type address struct {
	base   instruction
	offset int64
}

// piece is one load and store of a copy.
type piece struct {
	at          int64
	load, store opcode
	zero        []instruction
}

// piecesOf covers size bytes. The last piece may overlap the one before.
func piecesOf(size int64) (pieces []piece) {
	for at := int64(0); at < size; at += 16 {
		if size-at <= 8 {
			return append(pieces, piece{size - 8, i64Load, i64Store, []instruction{with(i64Const, 0)}})
		}
		pieces = append(pieces, piece{min(at, size-16), v128Load, v128Store, []instruction{with(i32Const, 0), op(i8x16Splat)}})
	}
	return pieces
}
