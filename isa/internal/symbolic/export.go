package symbolic

import (
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// exportTargets lists where an export can go. A name with a count is followed by a number below it.
var exportTargets = [...]struct {
	name
	count int64
}{
	{name{0, "mrt", allGPUs}, 8},
	{name{8, "mrtz", allGPUs}, 0},
	{name{9, "null", beforeGFX11}, 0},
	{name{12, "pos", allGPUs}, 4},
	{name{16, "pos4", gfx10 | sinceGFX11}, 0},
	{name{20, "prim", gfx10 | sinceGFX11}, 0},
	{name{21, "dual_src_blend", sinceGFX11}, 2},
	{name{32, "param", beforeGFX11}, 32},
}

// ParseExportTarget reads a name such as mrt0 or pos1. The parser must be at an identifier.
func ParseExportTarget(p *syntax.Parser, t *target.Target) (int64, bool) {
	word := p.Tok
	p.Next()
	for _, e := range exportTargets {
		digits, found := strings.CutPrefix(word.Text, e.text)
		index := int64(0)
		if found && e.count > 0 {
			index, _ = strconv.ParseInt(digits, 10, 64)
			found = index < e.count && digits == strconv.FormatInt(index, 10)
		} else {
			found = found && digits == ""
		}
		if found {
			return e.value + index, e.on.include(t) || p.FailAt(word.Pos, "exp target is not supported on this GPU")
		}
	}
	return 0, p.FailAt(word.Pos, "invalid exp target")
}

// AppendExportTarget appends the name of an export's target.
func AppendExportTarget(dst []byte, t *target.Target, n int64) []byte {
	for _, e := range exportTargets {
		switch index := n - e.value; {
		case !e.on.include(t):
		case e.count == 0 && index == 0:
			return append(dst, e.text...)
		case index >= 0 && index < e.count:
			return appendNumbers(dst, e.text, index)
		}
	}
	return appendNumbers(dst, "invalid_target_", n)
}
