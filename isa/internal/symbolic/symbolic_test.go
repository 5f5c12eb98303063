package symbolic

import (
	"testing"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// Whatever is printed must read back as a number that prints alike, and as the same number unless the text drops bits.
func TestPrintedTextReadsBack(t *testing.T) {
	languages := []struct {
		name     string
		parse    func(*syntax.Parser, *target.Target) (int64, bool)
		print    func([]byte, *target.Target, int64) []byte
		lossless bool
		limit    int64
	}{
		{"waitcnt", ParseWaitcnt, AppendWaitcnt, false, 1 << 16},
		{"depctr", ParseDepctr, AppendDepctr, true, 1 << 16},
		{"hwreg", ParseHwreg, AppendHwreg, true, 1 << 16},
		{"sendmsg", ParseSendmsg, AppendSendmsg, true, 1 << 7},
		{"gpr_idx", ParseGPRIndex, AppendGPRIndex, true, 1 << 4},
		{"delay_alu", ParseDelay, AppendDelay, true, 12},
		{"export", ParseExportTarget, AppendExportTarget, true, 9},
	}
	p := syntax.New("")
	for _, gpu := range []string{"gfx600", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1250"} {
		machine, _ := target.New(gpu, "")
		for _, l := range languages {
			for n := int64(0); n < l.limit; n += 1 + n/64 {
				text := string(l.print(nil, machine, n))
				p.Reset(text + "\n")
				back, ok := l.parse(p, machine)
				if again := string(l.print(nil, machine, back)); !ok || again != text || l.lossless && back != n {
					t.Errorf("%s %s: %#x prints as %s, which reads as %#x %v", gpu, l.name, n, text, back, p.Diagnostics())
				}
			}
		}
	}
}

// The lanes that a swizzle reads must survive printing, though several numbers may mean the same.
func TestPrintedSwizzleMovesTheSameLanes(t *testing.T) {
	source := func(n, lane int64) int64 { return (lane&laneAnd.get(n) | laneOr.get(n)) ^ laneXor.get(n) }
	machine, _ := target.New("gfx900", "")
	p := syntax.New("")
	for n := range int64(quadMode) {
		text := string(AppendSwizzle(nil, machine, n))
		p.Reset(text)
		back, ok := ParseSwizzle(p, machine)
		if !ok || source(back, 0) != source(n, 0) || source(back, lastLane) != source(n, lastLane) {
			t.Fatalf("%#x prints as %s, which reads as %#x %v", n, text, back, p.Diagnostics())
		}
	}
}
