package codec

import (
	"slices"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/table"
)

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
	// canonical is the name that the tables have its forms under.
	canonical string
	// usable holds the forms that the target has and the suffix allows.
	usable  []choice
	parsers parsers
	// everywhere caches forms.
	everywhere []*table.Form
}

// forms returns the forms of every GPU. Only errors and unusual operands need them.
func (m *mnemonic) forms() []*table.Form {
	if m.everywhere == nil {
		m.everywhere = formsOf(m.canonical, nil)
	}
	return m.everywhere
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
	m.canonical = unalias(m.name, a.available)
	forms := formsOf(m.canonical, a.available)
	m.parsers = a.parsersFor(forms)
	for _, form := range forms {
		if m.variants.has(form.Variant) {
			m.usable = append(m.usable, choiceOf(form))
		}
	}
	if m.usable != nil || m.forms() != nil {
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

// formsOf returns the forms that a name has, in the order that they are tried. With no availability, it has those of every GPU.
func formsOf(name string, available *table.Availability) (forms []*table.Form) {
	id, ok := table.FindMnemonic(name)
	if !ok {
		return nil
	}
	first, end := id.FormIDs()
	for ; first < end; first++ {
		if available != nil && !available[first.Needs()] {
			continue
		}
		if form := id.Form(first); !form.Has(table.TraitNoasm) {
			forms = append(forms, form)
		}
	}
	return forms
}

func isWritten(slot *table.Operand) bool { return !slot.Is(table.FlagHidden | table.FlagImplied) }

// parsersFor returns the parsers that some forms offer. Mnemonics with the same operands share them.
func (a *Assembler) parsersFor(forms []*table.Form) parsers {
	key := make([]byte, 0, 64)
	for _, form := range forms {
		key = append(key, byte(form.ID), byte(form.ID>>8))
	}
	offered, known := a.parsers[string(key)]
	if !known {
		for _, form := range forms {
			offered = offered.with(form)
		}
		a.parsers[string(key)] = offered
	}
	return offered
}

// parsers lists, for each position, the operands whose parsers are tried there.
type parsers [][]parser

// with adds the parser of each of a form's operands at every position where the operand can stand.
func (p parsers) with(form *table.Form) parsers {
	position, optional := 0, 0
	for _, slot := range form.Operands {
		if !isWritten(slot) {
			continue
		}
		if position == len(p) {
			p = append(p, nil)
		}
		for at := position - optional; at <= position && hasParser(slot); at++ {
			if !slices.ContainsFunc(p[at], func(other parser) bool { return sameParser(slot, other.slot) }) {
				p[at] = append(p[at], parser{slot, startsOf(slot)})
			}
		}
		position++
		if slot.Is(table.FlagOptional) {
			optional++
		}
	}
	return p
}

// parser is an operand whose parser is to be tried.
type parser struct {
	slot *table.Operand
	// starts holds the initials of the tokens that it can take. It spares calling the many that cannot.
	starts initials
}

// initials is a set of the first letters of identifiers. Letters that are 32 apart share a bit.
type initials uint32

const notAnIdentifier initials = 1

func initialOf(tok *syntax.Token) initials {
	if tok.Kind != syntax.Identifier {
		return notAnIdentifier
	}
	return initialsIn(tok.Text[:1])
}

func initialsIn(letters string) (set initials) {
	for i := range len(letters) {
		set |= 1 << (letters[i] % 32)
	}
	return set
}

// startsOf returns the initials that an operand can be written with.
func startsOf(slot *table.Operand) initials {
	switch slot.Notation {
	case table.NotationBit, table.NotationForcedBit, table.NotationFixedBit:
		return initialsIn(slot.Role.String()[:1]) | initialsIn("n")
	case table.NotationInt, table.NotationArray, table.NotationToken, table.NotationOff, table.NotationTruthTable,
		table.NotationDpp8, table.NotationBoundCtrl, table.NotationFetch, table.NotationFetch8, table.NotationSelect,
		table.NotationUnused, table.NotationDim:
		return initialsIn(tokenText(slot)[:1])
	}
	return ^initials(0)
}

// choice is a usable form, with what rules it out at a glance.
type choice struct {
	form *table.Form
	list *table.OperandList
	// fewest and most count the operands that are written.
	fewest, most uint8
	// second is the other mnemonic of a dual-issue form, and secondAt its place among them.
	secondAt uint8
	second   table.Role
}

func choiceOf(form *table.Form) choice {
	c := choice{form: form, list: form.OperandList}
	for _, slot := range form.Operands {
		if !isWritten(slot) {
			continue
		}
		if slot.Notation == table.NotationSecond && c.fewest == c.most {
			c.second, c.secondAt = slot.Role, c.most
		}
		if c.most++; !slot.Is(table.FlagOptional) {
			c.fewest++
		}
	}
	return c
}

func (c *choice) mayFit(args []Arg) bool {
	return int(c.fewest) <= len(args) && len(args) <= int(c.most) &&
		(c.second == table.NoRole || args[c.secondAt].Text == c.second.String())
}
