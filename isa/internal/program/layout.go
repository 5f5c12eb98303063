package program

import (
	"math"

	"github.com/wavecheck/wavecheck/isa/internal/codec"
	"github.com/wavecheck/wavecheck/isa/internal/listing"
	"github.com/wavecheck/wavecheck/isa/internal/syntax"
)

// layout works out what an object file would hold: each instruction's offset and the
// values of its fixups. The listing never depends on it.
type layout struct {
	runs         map[subsection]*run
	last         *run
	count        int // of runs ever started
	instructions int
	fixups       []placedFixup
}

// run is a stretch of a section in which distances are known.
type run struct {
	subsection
	id   int
	size int64
	// anchored runs start at the start of their section.
	anchored bool
}

type placedFixup struct {
	codec.Fixup
	instruction int
	start       syntax.Value // of the instruction
}

// maxSectionSize keeps offsets from overflowing.
const maxSectionSize = 1 << 40

func (a *assembler) run() *run {
	l, current := &a.layout, a.sections.current
	if l.last != nil && l.last.subsection == current {
		return l.last
	}
	if l.last = l.runs[current]; l.last == nil {
		if l.runs == nil {
			l.runs = map[subsection]*run{}
		}
		l.count++
		l.last = &run{subsection: current, id: l.count, anchored: current.number == 0}
		l.runs[current] = l.last
	}
	return l.last
}

func (a *assembler) here() syntax.Value {
	r := a.run()
	return syntax.Value{Section: r.id, Offset: r.size}
}

// advance adds size bytes to the current section.
func (a *assembler) advance(size int64) {
	r := a.run()
	if size < 0 || size > maxSectionSize-r.size {
		a.loseTrack()
		return
	}
	if r.size += size; r.section != nil && r.flags&flagExecute != 0 {
		a.CodeSize += int(size)
	}
}

// advanceBy adds count items of a size.
func (a *assembler) advanceBy(count syntax.Expr, size int64) {
	if v, ok := count.Resolve(); ok && v.Section == 0 {
		a.advance(min(max(v.Offset, 0), maxSectionSize) * size)
	} else {
		a.loseTrack()
	}
}

// loseTrack starts a new run after something of unknown size.
func (a *assembler) loseTrack() {
	r := a.run()
	a.layout.count++
	r.id, r.size, r.anchored = a.layout.count, 0, false
}

// place gives an instruction its offset, and hands it to the collector.
func (a *assembler) place(e *listing.Entry) {
	l, r := &a.layout, a.run()
	if e.Section, e.Offset = r.name, -1; r.anchored {
		e.Offset = int(r.size)
	}
	for _, f := range e.Fixups {
		l.fixups = append(listing.Reserve(l.fixups, 1), placedFixup{f, l.instructions, a.here()})
	}
	l.instructions++
	a.Collector.Instruction(*e)
	a.advance(int64(len(e.Code)))
}

// resolve hands the collector the value of every fixup.
func (a *assembler) resolve() {
	for _, f := range a.layout.fixups {
		value, ok := f.value()
		a.code = a.code[:0]
		for i := range f.Size {
			a.code = append(a.code, byte(value>>(8*i)))
		}
		a.Collector.Patch(f.instruction, f.Offset, a.code, ok)
	}
}

// value returns what an object file has in the fixup's bytes, and whether that is final.
func (f *placedFixup) value() (int64, bool) {
	v, ok := f.Expr.Resolve()
	local := ok && v.Section == f.start.Section && !v.Global
	switch {
	case f.Kind == codec.FixupBranch && !local:
		return -1, false // a distance of 0, counted from the next instruction
	case f.Kind != codec.FixupBranch && !f.Expr.PCRelative() && ok && v.Section == 0:
		return v.Offset, true
	case f.Kind != codec.FixupBranch && (!f.Expr.PCRelative() || !local):
		return 0, false
	}
	distance := v.Offset - f.start.Offset - int64(f.Offset)
	if f.Kind != codec.FixupBranch {
		return distance, true
	}
	if dwords := (distance - 4) / 4; math.MinInt16 <= dwords && dwords <= math.MaxInt16 {
		return dwords, true
	}
	return -1, false
}
