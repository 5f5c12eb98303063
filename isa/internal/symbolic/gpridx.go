package symbolic

import (
	"slices"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// indexedOperands names the bits of gpr_idx.
var indexedOperands = []string{"SRC0", "SRC1", "SRC2", "DST"}

var indexModes = field{0, 4}

// ParseGPRIndex reads gpr_idx(SRC0,DST) or a number.
func ParseGPRIndex(p *syntax.Parser, _ *target.Target) (n int64, ok bool) {
	if pos := p.Tok.Pos; !acceptCall(p, "gpr_idx") {
		n, ok = p.ParseAbsolute()
		return n, ok && (indexModes.holds(n) || p.FailAt(pos, "invalid immediate: only 4-bit values are legal"))
	}
	for !p.Accept(syntax.RParen) {
		if n != 0 && !p.Expect(syntax.Comma, noCommaOrClosing) {
			return 0, false
		}
		bit := slices.Index(indexedOperands, p.Tok.Text)
		switch {
		case bit < 0 && n == 0:
			return 0, p.Fail("expected a VGPR index mode or a closing parenthesis")
		case bit < 0:
			return 0, p.Fail("expected a VGPR index mode")
		case n>>bit&1 != 0:
			return 0, p.Fail("duplicate VGPR index mode")
		}
		n |= 1 << bit
		p.Next()
	}
	return n, true
}

// AppendGPRIndex appends gpr_idx(…), or a number if other bits are set.
func AppendGPRIndex(dst []byte, _ *target.Target, n int64) []byte {
	if !indexModes.holds(n) {
		return appendHex(dst, n)
	}
	dst = append(dst, "gpr_idx("...)
	separator := ""
	for bit, text := range indexedOperands {
		if n>>bit&1 != 0 {
			dst, separator = append(append(dst, separator...), text...), ","
		}
	}
	return append(dst, ')')
}
