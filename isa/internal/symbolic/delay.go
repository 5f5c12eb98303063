package symbolic

import (
	"slices"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// delayField is a part of the operand of s_delay_alu.
type delayField struct {
	field
	name, kind string
	values     []string
}

var (
	dependencies = [...]string{
		"NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
		"FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
	}
	skips = [...]string{"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"}

	delayFields = []delayField{
		{field{0, 4}, "instid0", "instid", dependencies[:]},
		{field{4, 3}, "instskip", "instskip", skips[:]},
		{field{7, 4}, "instid1", "instid", dependencies[:]},
	}
)

// ParseDelay reads instid0(VALU_DEP_1) | instskip(NEXT).
func ParseDelay(p *syntax.Parser, _ *target.Target) (n int64, ok bool) {
	if !atCall(p) {
		return absolute(p, "")
	}
	for more := true; more; more = p.Accept(syntax.Pipe) {
		name := p.Tok
		if !p.Expect(syntax.Identifier, "expected a field name") || !p.Expect(syntax.LParen, noLeftParen) {
			return 0, false
		}
		word := p.Tok
		if !p.Expect(syntax.Identifier, "expected a value name") || !p.Expect(syntax.RParen, "expected a right parenthesis") {
			return 0, false
		}
		i := slices.IndexFunc(delayFields, func(f delayField) bool { return f.name == name.Text })
		if i < 0 {
			return 0, p.FailAt(name.Pos, "invalid field name "+name.Text)
		}
		value := slices.Index(delayFields[i].values, word.Text)
		if value < 0 {
			return 0, p.FailAt(word.Pos, "invalid value name "+word.Text)
		}
		n |= delayFields[i].put(0, int64(value))
	}
	return n, true
}

// AppendDelay appends the operand of s_delay_alu.
func AppendDelay(dst []byte, _ *target.Target, n int64) []byte {
	separator := ""
	for _, f := range delayFields {
		value := int(f.get(n))
		if value == 0 {
			continue
		}
		dst = append(append(append(dst, separator...), f.name...), '(')
		if value < len(f.values) {
			dst = append(dst, f.values[value]...)
		} else {
			dst = append(dst, "/* invalid "+f.kind+" value */"...)
		}
		dst, separator = append(dst, ')'), " | "
	}
	if separator == "" {
		return append(dst, '0')
	}
	return dst
}
