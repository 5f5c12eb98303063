package codec

import (
	"slices"
	"sync"

	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// spares keeps what the last assemblers or decoders have indexed of the tables.
// For a short input, such as the page's at each keystroke, indexing costs more than the work itself.
type spares[T any] struct {
	lock sync.Mutex
	kept []spare[T] // the newest last
}

type spare[T any] struct {
	target target.Target
	value  *T
}

// mostSpares covers the targets of a large test's RUN lines.
const mostSpares = 12

// take returns a spare for the target, or nil.
func (s *spares[T]) take(t *target.Target) *T {
	s.lock.Lock()
	defer s.lock.Unlock()
	for i := len(s.kept) - 1; i >= 0; i-- {
		if value := s.kept[i].value; s.kept[i].target == *t {
			s.kept = slices.Delete(s.kept, i, i+1)
			return value
		}
	}
	return nil
}

func (s *spares[T]) put(t *target.Target, value *T) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if len(s.kept) == mostSpares {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	s.kept = append(s.kept, spare[T]{*t, value})
}

var (
	spareIndexes  spares[index]
	spareDecoders spares[Decoder]
)

// Release lets a later NewAssembler take over the index. The assembler must not be used again.
func (a *Assembler) Release() {
	known := a.index
	spareIndexes.put(a.t, &known)
}

// Release lets a later NewDecoder take over the index. The decoder and its instruction must not be used again.
func (d *Decoder) Release() {
	d.rest = nil
	spareDecoders.put(d.t, d)
}
