package codec

import "math/bits"

// spellings finds mnemonics by how they are written. With thousands in use, the time goes into waiting for
// memory, so unlike a map it reads one slot and then the mnemonic itself.
type spellings struct {
	slots []*mnemonic // a power of two, at most half full
	count int
}

func hashOf(spelling string) int {
	hash := uint32(len(spelling))
	for ; len(spelling) >= 4; spelling = spelling[4:] {
		word := uint32(spelling[0]) | uint32(spelling[1])<<8 | uint32(spelling[2])<<16 | uint32(spelling[3])<<24
		hash = bits.RotateLeft32((hash^word)*0x9e3779b1, 15)
	}
	for i := range len(spelling) {
		hash = (hash ^ uint32(spelling[i])) * 0x01000193
	}
	return int(hash * 0x9e3779b1 >> 12)
}

// slotFor returns the slot that holds a spelling, or the empty one that would.
func (s *spellings) slotFor(spelling string) **mnemonic {
	for i := hashOf(spelling); ; i++ {
		slot := &s.slots[i&(len(s.slots)-1)]
		if m := *slot; m == nil || string(m.spelling[:m.spellingSize]) == spelling {
			return slot
		}
	}
}

func (s *spellings) find(spelling string) *mnemonic {
	if s.count == 0 {
		return nil
	}
	return *s.slotFor(spelling)
}

// add keeps a mnemonic that find does not have, unless its spelling is longer than any real one.
func (s *spellings) add(spelling string, m *mnemonic) {
	if len(spelling) > len(m.spelling) {
		return
	}
	m.spellingSize = uint8(copy(m.spelling[:], spelling))
	if s.count++; 2*s.count > len(s.slots) {
		old := s.slots
		s.slots = make([]*mnemonic, max(4*len(old), 32))
		for _, kept := range old {
			if kept != nil {
				*s.slotFor(string(kept.spelling[:kept.spellingSize])) = kept
			}
		}
	}
	*s.slotFor(spelling) = m
}
