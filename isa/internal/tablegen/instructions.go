package main

import (
	"slices"
	"strconv"
	"strings"
)

// layout is a form without its mnemonic and opcode.
type layout struct {
	format            *format
	operands          []operand
	fixed, mask, keep bits
	variant, suffix   string
	traits, needs     []string
	opcodeOffset      int
}

type form struct {
	mnemonic      string
	opcode, needs int
	*layout
}

type alias struct {
	from, to string
	needs    int
	line     line
}

var variants = []string{"default", "e64", "sdwa", "sdwa9", "dpp", "e64_dpp"}

// tableFile holds the names that one file of instructions declares.
type tableFile struct {
	*model
	family  string
	formats map[string]*format
	forms   map[string]line
	shapes  map[string][]line
	// layouts caches the layouts of a shape with a row's attributes.
	layouts map[string][]*layout
}

func (m *model) loadInstructions() {
	for _, family := range m.families {
		for _, name := range glob(m.data, family[0]+"/*.txt") {
			file := tableFile{m, family[1], map[string]*format{}, map[string]line{}, map[string][]line{}, map[string][]*layout{}}
			first := len(m.forms)
			file.load(readLines(m.data, name))
			m.forms = append(m.forms[:first], file.pairHalves(line{file: name}, m.forms[first:])...)
		}
	}
}

func (t *tableFile) load(lines []line) {
	shape := ""
	for _, l := range lines {
		if l.indented {
			for _, text := range expandBraces(strings.Join(l.words, " ")) {
				l.words = strings.Fields(text)
				t.shapes[shape] = append(t.shapes[shape], t.shapeLines(l)...)
			}
			continue
		}
		l.need(2)
		switch name := l.words[1]; l.words[0] {
		case "format":
			t.formats[name] = parseFormat(t.inheritFields(l))
			// Formats that differ only in detail share the name before the dot.
			t.formats[name].name, _, _ = strings.Cut(name, ".")
		case "form":
			l.need(3)
			t.forms[name] = l
		case "shape":
			if shape = name; t.shapes[name] != nil {
				l.fail("shape %s is declared twice", name)
			}
			if len(l.words) == 4 && l.words[2] == "like" {
				t.shapes[name] = t.shape(l, l.words[3])
			}
		case "alias":
			l.need(3)
			needs := strings.TrimPrefix(strings.Join(l.words[3:], ""), "needs=")
			t.aliases = append(t.aliases, alias{name, l.words[2], t.condition(l, t.family, needs), l})
		default:
			t.addRow(l)
		}
	}
}

// inheritFields replaces `like OTHER` in a format's line with that format's fields.
func (t *tableFile) inheritFields(l line) line {
	if len(l.words) > 4 && l.words[3] == "like" {
		other := t.formats[l.words[4]]
		if other == nil {
			l.fail("unknown format %q", l.words[4])
		}
		l.words = slices.Concat(l.words[:3], other.declared, l.words[5:])
	}
	return l
}

// shape returns the lines of the shape in NAME or NAME(ARGUMENT,…), with the arguments in place of $1, $2 and so on.
func (t *tableFile) shape(l line, call string) []line {
	name, list, called := strings.Cut(strings.TrimSuffix(call, ")"), "(")
	if t.shapes[name] == nil {
		l.fail("unknown shape %q", name)
	}
	var pairs []string
	for n, argument := range strings.Split(list, ",") {
		if called {
			pairs = append(pairs, "$"+strconv.Itoa(n+1), argument)
		}
	}
	lines, arguments := slices.Clone(t.shapes[name]), strings.NewReplacer(pairs...)
	for i := range lines {
		lines[i].words = strings.Fields(arguments.Replace(strings.Join(lines[i].words, " ")))
	}
	return lines
}

// shapeLines returns the forms that a line of a shape stands for: itself, or for `use SHAPE ATTRIBUTE…`, another shape's.
func (t *tableFile) shapeLines(l line) []line {
	if l.words[0] != "use" {
		return []line{l}
	}
	l.need(2)
	lines := t.shape(l, l.words[1])
	for i := range lines {
		if !slices.Contains(lines[i].words, "|") {
			lines[i].words = append(lines[i].words, "|")
		}
		lines[i].words = append(lines[i].words, l.words[2:]...)
	}
	return lines
}

// addRow reads OPCODE MNEMONIC SHAPE ATTRIBUTE….
func (t *tableFile) addRow(l line) {
	l.need(3)
	l, formerNames := takeFormerNames(t.takeAliases(l))
	key := strings.Join(l.words[2:], " ")
	if t.layouts[key] == nil {
		for _, shapeLine := range t.shape(l, l.words[2]) {
			for _, lay := range t.addressLayouts(shapeLine, t.parseLayout(shapeLine, l)) {
				t.layouts[key] = append(t.layouts[key], spellings(lay)...)
			}
		}
	}
	for _, lay := range t.layouts[key] {
		opcode := l.integer(l.words[0]) + lay.opcodeOffset
		if opcode>>len(lay.format.field("op")) != 0 && !slices.Contains(lay.traits, "y") {
			l.fail("opcode %#x does not fit format %s", opcode, lay.format.name)
		}
		f := form{l.words[1], opcode, t.condition(l, lay.needs...), lay}
		t.model.forms = append(t.model.forms, f)
		t.addFormerNames(f, formerNames)
	}
}

// takeAliases records a row's alias=NAME,…, which hold where the row's needs= does, and returns the rest of the row.
func (t *tableFile) takeAliases(row line) line {
	needs := []string{t.family}
	var rest, names []string
	for _, word := range row.words {
		if list, ok := strings.CutPrefix(word, "alias="); ok {
			names = append(names, strings.Split(list, ",")...)
			continue
		}
		if condition, ok := strings.CutPrefix(word, "needs="); ok {
			// An alias holds in either wave size, so that the error can ask for the other.
			needs = append(needs, strings.TrimSuffix(condition, ",wave32"))
		}
		rest = append(rest, word)
	}
	for _, name := range names {
		t.aliases = append(t.aliases, alias{name, row.words[1], t.condition(row, needs...), row})
	}
	row.words = rest
	return row
}

// parseLayout reads a line of a shape: FORM OPERAND… [| ATTRIBUTE…].
func (t *tableFile) parseLayout(l, row line) *layout {
	declaration, ok := t.forms[l.words[0]]
	if !ok {
		l.fail("unknown form %q", l.words[0])
	}
	lay := &layout{format: t.formats[declaration.words[2]], variant: variants[0], needs: []string{t.family}}
	if lay.format == nil {
		declaration.fail("unknown format %q", declaration.words[2])
	}
	for _, f := range lay.format.fields {
		lay.fixed.put(f.where, f.value)
		lay.mask.put(f.where, -1)
	}
	operands, attributes := l.words[1:], []string(nil)
	if bar := slices.Index(operands, "|"); bar >= 0 {
		operands, attributes = operands[:bar], operands[bar+1:]
	}
	t.applyAttributes(declaration, lay, declaration.words[3:])
	whole := lay.format
	if slices.Contains(lay.traits, "y") {
		lay.format = whole.secondHalf()
	}
	for _, text := range operands {
		o := t.parseOperand(l, lay.format, text)
		lay.operands = append(lay.operands, o)
		if o.notation == "attr" {
			lay.operands = append(lay.operands, t.parseOperand(l, lay.format, "channel:channel.silent@-"))
		}
		lay.mask.put(o.where, 0)
		for _, position := range []int{o.neg, o.abs, o.sext, o.high} {
			if position != 0 {
				lay.mask.put(binding{position}, 0)
			}
		}
	}
	t.applyAttributes(l, lay, attributes)
	t.applyAttributes(row, lay, row.words[3:])
	lay.format = whole
	lay.shareKeptBits()
	return lay
}

func (t *tableFile) applyAttributes(l line, lay *layout, words []string) {
	for _, word := range words {
		name, value, assigned := strings.Cut(word, "=")
		ignored, encoded, isIgnored := strings.Cut(word, "~")
		switch {
		case strings.HasPrefix(word, "op+"), strings.HasPrefix(word, "op-"):
			lay.opcodeOffset += l.integer(word[2:])
		case isIgnored:
			lay.fixed.put(lay.format.bind(l, ignored), l.integer(encoded))
			lay.mask.put(lay.format.bind(l, ignored), 0)
		case !assigned:
			if !t.traits.has(word) {
				l.fail("unknown trait %q", word)
			}
			lay.traits = append(lay.traits, word)
		case name == "needs":
			lay.needs = append(lay.needs, value)
		case name == "suffix":
			lay.suffix = value
		case name == "variant":
			if lay.variant = value; !slices.Contains(variants, value) {
				l.fail("unknown variant %q", value)
			}
		case name == "keep":
			lay.keep.put(lay.format.bind(l, value), -1)
			lay.mask.put(lay.format.bind(l, value), 0)
		default:
			lay.fixed.put(lay.format.bind(l, name), l.integer(value))
			lay.mask.put(lay.format.bind(l, name), -1)
		}
	}
}

// spellings returns a layout and, if it has an implied vcc, the two that write it out: one for each wave size.
// With the trait noasm, vcc cannot be left out.
func spellings(lay *layout) []*layout {
	all := []*layout{lay}
	isImpliedVCC := func(o operand) bool { return o.notation == "vcc" && o.is("implied") }
	if !slices.ContainsFunc(lay.operands, isImpliedVCC) {
		return all
	}
	for _, wave := range [][2]string{{"wave64", "vcc"}, {"wave32", "vcc_lo"}} {
		written := *lay
		written.needs = append(slices.Clone(lay.needs), wave[0])
		written.traits = append(slices.DeleteFunc(slices.Clone(lay.traits), func(trait string) bool { return trait == "noasm" }), "nodecode")
		written.operands = slices.Clone(lay.operands)
		for i, o := range written.operands {
			if isImpliedVCC(o) {
				o.notation = wave[1]
				o.flags = slices.DeleteFunc(slices.Clone(o.flags), func(flag string) bool { return flag == "implied" })
				written.operands[i] = o
			}
		}
		all = append(all, &written)
	}
	return all
}
