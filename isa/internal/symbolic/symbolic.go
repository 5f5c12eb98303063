// Package symbolic reads and writes the numbers that have a language of their own, such as
// vmcnt(0) lgkmcnt(1) or hwreg(HW_REG_MODE, 0, 4). Each is a few bit fields with names for their values.
//
// A Parse function reports its errors to the parser. An Append function writes what llvm-mc prints.
package symbolic

import (
	"strconv"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// field is a run of bits in a number.
type field struct{ shift, width uint8 }

func (f field) max() int64           { return 1<<f.width - 1 }
func (f field) mask() int64          { return f.max() << f.shift }
func (f field) holds(v int64) bool   { return v >= 0 && v <= f.max() }
func (f field) get(n int64) int64    { return n >> f.shift & f.max() }
func (f field) put(n, v int64) int64 { return n&^f.mask() | v&f.max()<<f.shift }

var simm16 = field{0, 16}

// gpus is a set of the kinds of GPU whose names for things differ.
type gpus uint16

const (
	gfx6to7 gpus = 1 << iota
	gfx8
	gfx90
	gfx94
	gfx101
	gfx103
	gfx11
	gfx120
	gfx125

	gfx9        = gfx90 | gfx94
	gfx10       = gfx101 | gfx103
	gfx12       = gfx120 | gfx125
	beforeGFX11 = gfx6to7 | gfx8 | gfx9 | gfx10
	sinceGFX11  = gfx11 | gfx12
	allGPUs     = beforeGFX11 | sinceGFX11
)

func (g gpus) include(t *target.Target) bool {
	either := func(f target.Feature, without, with gpus) bool {
		return t.Has(f) && g&with != 0 || !t.Has(f) && g&without != 0
	}
	switch t.Gen {
	case target.GFX8:
		return g&gfx8 != 0
	case target.GFX9:
		return either(target.Gfx940Insts, gfx90, gfx94)
	case target.GFX10:
		return either(target.Gfx10BEncoding, gfx101, gfx103)
	case target.GFX11:
		return g&gfx11 != 0
	case target.GFX12:
		return either(target.Gfx1250Insts, gfx120, gfx125)
	}
	return g&gfx6to7 != 0
}

// name is a word for a value on some GPUs.
type name struct {
	value int64
	text  string
	on    gpus
}

// names lists the words for a field's values. Of several for one value, the first is printed.
type names []name

// unsupported is the value of a name that only other GPUs have.
const unsupported = -2

func (list names) value(t *target.Target, text string) (value int64, known bool) {
	for _, n := range list {
		if n.text == text {
			if n.on.include(t) {
				return n.value, true
			}
			known = true
		}
	}
	return unsupported, known
}

func (list names) text(t *target.Target, value int64) string {
	for _, n := range list {
		if n.value == value && n.on.include(t) {
			return n.text
		}
	}
	return ""
}

// argument is one value in a macro's parentheses.
type argument struct {
	value          int64
	pos            syntax.Pos
	written, named bool
}

// parse reads one of the names, or else an expression. what says what the names are, for an error.
func (a *argument) parse(p *syntax.Parser, t *target.Target, list names, what string) (ok bool) {
	a.pos, a.written = p.Tok.Pos, true
	if a.value, a.named = list.value(t, p.Tok.Text); a.named {
		p.Next()
		return true
	}
	a.value, ok = absolute(p, what)
	return ok
}

// absolute reads an expression that must have a value now. alternative is what else could have stood there.
func absolute(p *syntax.Parser, alternative string) (int64, bool) {
	pos := p.Tok.Pos
	e, ok := p.ParseExpr()
	if !ok {
		return 0, false
	}
	if value, ok := e.Absolute(); ok {
		return value, true
	}
	if alternative == "" {
		return 0, p.FailAt(pos, "expected absolute expression")
	}
	return 0, p.FailAt(pos, "expected "+alternative+" or an absolute expression")
}

// plain16 reads the number that may stand in place of a macro.
func plain16(p *syntax.Parser, alternative, tooLarge string) (int64, bool) {
	pos := p.Tok.Pos
	value, ok := absolute(p, alternative)
	return value, ok && (simm16.holds(value) || p.FailAt(pos, tooLarge))
}

const (
	not16Bits        = "invalid immediate: only 16-bit values are legal"
	noLeftParen      = "expected a left parenthesis"
	noClosingParen   = "expected a closing parenthesis"
	noComma          = "expected a comma"
	noCommaOrClosing = "expected a comma or a closing parenthesis"
)

// atCall reports whether a name and a left parenthesis come next.
func atCall(p *syntax.Parser) bool {
	return p.Tok.Kind == syntax.Identifier && p.Peek(1).Kind == syntax.LParen
}

// acceptCall consumes a macro's name and left parenthesis.
func acceptCall(p *syntax.Parser, macro string) bool {
	if !p.Tok.Is(macro) || !atCall(p) {
		return false
	}
	p.Next()
	p.Next()
	return true
}

func acceptWord(p *syntax.Parser, word string) bool {
	return p.Tok.Is(word) && p.Accept(syntax.Identifier)
}

// appendNumbers appends each value after the separator.
func appendNumbers(dst []byte, separator string, values ...int64) []byte {
	for _, value := range values {
		dst = strconv.AppendInt(append(dst, separator...), value, 10)
	}
	return dst
}

func appendHex(dst []byte, value int64) []byte {
	return strconv.AppendInt(append(dst, "0x"...), value, 16)
}
