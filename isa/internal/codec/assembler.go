package codec

import (
	"slices"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/table"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// Assembler turns statements into instructions in llvm-mc's four stages: it parses the operands,
// matches them against the mnemonic's forms, converts them, and validates the result.
type Assembler struct {
	// OnRegister, if set, hears of each SGPR, VGPR and AGPR operand. Returning false fails the operand.
	OnRegister func(file RegFile, first, dwords int) bool

	t         *target.Target
	available *table.Availability
	mnemonics map[string]*mnemonic
	p         *syntax.Parser
	args      []Arg // as parsed
	picks     []int // for each operand of the form being tried, its index in args or -1
	in        Inst
}

// NewAssembler returns an assembler for a target. It is not safe for concurrent use.
func NewAssembler(t *target.Target) *Assembler {
	return &Assembler{t: t, available: table.AvailabilityFor(&t.Features), mnemonics: map[string]*mnemonic{}, in: Inst{Target: t}}
}

// Assemble reads the operands after a mnemonic, up to the end of the statement. It returns nil after
// reporting an error to p. The instruction is valid until the next call.
func (a *Assembler) Assemble(p *syntax.Parser, name syntax.Token) *Inst {
	a.p, a.args, a.in.Pos = p, a.args[:0], name.Pos
	m := a.lookUp(name.Text)
	for !a.atEnd() {
		start, first := p.Tok.Pos, len(a.args)
		if s := a.parseOperand(m); s != parsed {
			a.reportBadOperand(m, s)
			return nil
		}
		for i := first; i < len(a.args); i++ {
			if a.args[i].End == 0 {
				a.args[i].Start, a.args[i].End = start, p.PrevEnd()
			}
		}
		p.Accept(syntax.Comma)
	}
	if p.HasError() {
		return nil
	}
	if !a.match(m) {
		a.reportMismatch(m)
		return nil
	}
	if !a.validate(&a.in) {
		return nil
	}
	return &a.in
}

func (a *Assembler) atEnd() bool {
	return a.p.Tok.Kind == syntax.EndOfStatement || a.p.Tok.Kind == syntax.EOF
}

func (a *Assembler) reportBadOperand(m *mnemonic, s status) {
	switch {
	case a.reportUnsupported(m), a.p.HasError():
	case s == failed:
		a.p.Fail("failed parsing operand.")
	default:
		a.p.Fail("not a valid operand.")
	}
	for !a.atEnd() {
		a.p.Next()
	}
}

// variants is a set of table.Variant.
type variants uint8

const allVariants variants = 1<<table.NumVariants - 1

func (v variants) has(variant table.Variant) bool { return v>>variant&1 != 0 }

// suffixes are the endings that restrict a mnemonic to some of its forms.
var suffixes = [...]struct {
	text     string
	variants variants
}{
	{"_e64_dpp", 1 << table.VariantE64Dpp},
	{"_e64", 1 << table.VariantE64},
	{"_e32", 1 << table.VariantDefault},
	{"_dpp", 1 << table.VariantDpp},
	{"_sdwa", 1<<table.VariantSdwa | 1<<table.VariantSdwa9},
}

// mnemonic is what one spelling means on the assembler's target.
type mnemonic struct {
	// name is the spelling without its suffix, and after aliases.
	name, suffix string
	variants     variants
	// forms holds those of every GPU, and usable those that the target has and the suffix allows.
	forms, usable []*table.Form
	// parsers lists, for each position, the operands whose parsers are tried there.
	parsers [][]*table.Operand
}

func (a *Assembler) lookUp(spelling string) *mnemonic {
	if m := a.mnemonics[spelling]; m != nil {
		return m
	}
	m := &mnemonic{name: lowerASCII(spelling), variants: allVariants}
	for _, suffix := range suffixes {
		if name, ok := strings.CutSuffix(m.name, suffix.text); ok {
			m.name, m.suffix, m.variants = name, suffix.text[1:], suffix.variants
			break
		}
	}
	m.name = unalias(m.name, a.available)
	m.forms = formsOf(unalias(m.name, a.available))
	for _, form := range m.forms {
		if a.available[form.Needs] {
			m.offerParsers(form)
			if m.variants.has(form.Variant) {
				m.usable = append(m.usable, form)
			}
		}
	}
	if m.forms != nil {
		a.mnemonics[strings.Clone(spelling)] = m
	}
	return m
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// unalias applies the first alias of a name whose condition holds. With no availability, every condition does.
func unalias(name string, available *table.Availability) string {
	if id, ok := table.FindMnemonic(name); ok {
		for _, alias := range id.Aliases() {
			if available == nil || available[alias.Needs] {
				return table.Mnemonic(alias.To).String()
			}
		}
	}
	return name
}

// formsOf returns the forms that a name has on any GPU, in the order that they are tried.
func formsOf(name string) (forms []*table.Form) {
	id, ok := table.FindMnemonic(name)
	if !ok {
		return nil
	}
	first, end := id.FormIDs()
	for ; first < end; first++ {
		if form := id.Form(first); !form.Has(table.TraitNoasm) {
			forms = append(forms, form)
		}
	}
	return forms
}

func isWritten(slot *table.Operand) bool { return !slot.Is(table.FlagHidden | table.FlagImplied) }

// offerParsers adds the parser of each of a form's operands at every position where the operand can stand.
func (m *mnemonic) offerParsers(form *table.Form) {
	position, optional := 0, 0
	for _, slot := range form.Operands {
		if !isWritten(slot) {
			continue
		}
		if position == len(m.parsers) {
			m.parsers = append(m.parsers, nil)
		}
		for at := position - optional; at <= position && hasParser(slot); at++ {
			if !slices.ContainsFunc(m.parsers[at], func(other *table.Operand) bool { return sameParser(slot, other) }) {
				m.parsers[at] = append(m.parsers[at], slot)
			}
		}
		position++
		if slot.Is(table.FlagOptional) {
			optional++
		}
	}
}
