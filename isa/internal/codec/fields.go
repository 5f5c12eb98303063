package codec

import (
	"slices"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/table"
)

// BitRange is a run of bits, with both ends included.
type BitRange struct{ High, Low int }

// Span is a half-open range of an instruction's printed text.
type Span struct{ Start, End int }

// Field is a named part of an encoding.
type Field struct {
	Name string
	// Bits lists the pieces of the value, most significant first.
	Bits    []BitRange
	Value   uint64
	Meaning string
	// Operands is the text that sets the field.
	Operands []Span
	// Args has the index of every operand that can set it, printed or not.
	Args []int
}

// Fields returns the fields of the instruction's encoding, by their lowest bit. They cover each bit once.
func (in *Inst) Fields() []Field { return in.FieldsOf(in.AppendBytes(nil)) }

// FieldsOf is Fields for the bytes that the instruction was decoded from, where ignored bits may be set.
func (in *Inst) FieldsOf(code []byte) []Field {
	v := fieldView{in: in, bits: table.BitsOf(code), spans: make([]Span, len(in.Args))}
	v.text = string(in.print(nil, func(i, start, end int) { v.spans[i] = Span{start, end} }))
	var fields []Field
	var named table.Bits
	for _, field := range in.Form.Format.Fields() {
		fields = append(fields, v.describe(field))
		named = named.Or(maskOf(field.Binding))
	}
	size := in.Form.Format.Size
	for low := 0; low < 8*size; low++ {
		if named.Bit(uint8(low)) {
			continue
		}
		high := low
		for (high+1)%32 != 0 && !named.Bit(uint8(high+1)) {
			high++
		}
		value := v.bits[low/64] >> (low % 64) & (1<<(high-low+1) - 1)
		fields = append(fields, Field{Name: "reserved", Bits: []BitRange{{high, low}}, Value: value, Meaning: unusedField})
		low = high
	}
	if len(code) > size {
		fields = append(fields, v.literal(code))
	}
	slices.SortFunc(fields, func(x, y Field) int { return x.lowest() - y.lowest() })
	return fields
}

const unusedField = "unused"

func (f *Field) lowest() int {
	return slices.MinFunc(f.Bits, func(x, y BitRange) int { return x.Low - y.Low }).Low
}

func maskOf(b table.Binding) (mask table.Bits) {
	b.Put(&mask, ^uint64(0))
	return mask
}

// fieldView is an instruction with its bits and its text.
type fieldView struct {
	in    *Inst
	bits  table.Bits
	text  string
	spans []Span // of each operand; empty if it is not printed
}

func (v *fieldView) textOf(s Span) string { return v.text[s.Start:s.End] }

// bitRanges joins the pieces of a binding that only the end of a word of table.Bits separates.
func bitRanges(b table.Binding) (ranges []BitRange) {
	for _, s := range slices.Backward(b.Segments()) {
		low, high := int(s.Position), int(s.Position)+int(s.Width)-1
		if last := len(ranges) - 1; last >= 0 && ranges[last].Low == high+1 {
			ranges[last].Low = low
		} else {
			ranges = append(ranges, BitRange{high, low})
		}
	}
	return ranges
}

func (v *fieldView) describe(field table.Field) Field {
	f := Field{Name: field.Role.String(), Bits: bitRanges(field.Binding), Value: field.Binding.Get(&v.bits)}
	form, mask := v.in.Form, maskOf(field.Binding)
	if field.Role == table.RoleOp {
		f.Meaning, f.Operands = form.Name, []Span{{0, len(form.Name) + len(form.Suffix)}}
		return f
	}
	var meanings []string
	for i, slot := range form.Operands {
		span, meaning, sets := v.contribution(i, field, mask)
		if !sets {
			continue
		}
		f.Args = append(f.Args, i)
		if span.End > span.Start {
			f.Operands = append(f.Operands, span)
		}
		if meaning != "" && !slices.Contains(meanings, meaning) && !slot.Is(table.FlagHidden) {
			meanings = append(meanings, meaning)
		}
	}
	switch {
	case len(meanings) > 0:
		f.Meaning = strings.Join(meanings, ", ")
	case len(f.Args) > 0 && f.Value == 0:
		f.Meaning = "not set"
	case len(f.Args) > 0:
		f.Meaning = "default"
	default:
		f.Meaning = v.constantMeaning(&f, mask)
	}
	return f
}

// constantMeaning explains a field that no operand sets.
func (v *fieldView) constantMeaning(f *Field, mask table.Bits) string {
	form := v.in.Form
	switch {
	case f.Name == "enc", f.Name == "seg":
		return form.Format.Name
	case f.Name == "extension":
		return form.Format.Name[strings.LastIndexByte(form.Format.Name, '_')+1:] + " follows"
	case f.Name == "nsa" && f.Value != 0:
		return "more addresses follow"
	case form.Keep.And(mask) != table.Bits{}:
		return "not printed"
	case form.Mask.And(mask) == table.Bits{}:
		return unusedField
	case f.Value == 0:
		return "must be 0"
	}
	return "fixed for this form"
}

// contribution tells whether an operand sets a field, with which part of its text, and to what effect.
func (v *fieldView) contribution(i int, field table.Field, mask table.Bits) (span Span, meaning string, sets bool) {
	slot, span := v.in.Form.Operands[i], v.spans[i]
	if maskOf(slot.Binding).And(mask) != (table.Bits{}) {
		if slot.Notation == table.NotationCpol {
			span = v.policyWord(i, field)
		}
		if slot.Class != table.NoClass && v.isLiteral(i) {
			return span, "the literal", true
		}
		return span, v.textOf(span), true
	}
	for _, position := range [...]uint8{slot.Neg, slot.Abs, slot.Sext, slot.High} {
		if position != 0 && mask.Bit(position) {
			if v.bits.Bit(position) && (position != slot.High || v.in.Args[i].inFile(VGPR)) {
				meaning = v.textOf(span)
			}
			return span, meaning, true
		}
	}
	if slot.Binding == 0 && v.selectsForm(i, field) {
		return span, v.textOf(span), true
	}
	return Span{}, "", false
}

// selectsForm reports whether an operand that stores nothing stands for a field that its form fixes.
func (v *fieldView) selectsForm(i int, field table.Field) bool {
	form := v.in.Form
	switch name := field.Role.String(); form.Operands[i].Notation {
	case table.NotationSecond:
		return name == "op_y"
	case table.NotationOff:
		// The first "off" replaces vaddr if the form lacks it. Any other replaces saddr.
		first := i == slices.IndexFunc(form.Operands, func(slot *table.Operand) bool { return slot.Notation == table.NotationOff })
		if first && form.Index(table.RoleVaddr) < 0 && !strings.Contains(form.Name, "addtid") {
			return name == "vaddr"
		}
		return name == "saddr"
	}
	return form.Operands[i].Role == field.Role
}

// policyWord finds the word of a cache policy that goes away when one field is cleared.
func (v *fieldView) policyWord(i int, field table.Field) Span {
	slot, bits := v.in.Form.Operands[i], v.bits
	field.Binding.Put(&bits, 0)
	without := v.in.Args[i]
	without.Value &^= int64(slot.Binding.Get(&v.bits) &^ slot.Binding.Get(&bits))
	kept := strings.Fields(string(notations[slot.Notation].print(nil, v.in, slot, &without)))
	var found Span
	start := v.spans[i].Start
	for word := range strings.SplitSeq(v.textOf(v.spans[i]), " ") {
		if !slices.Contains(kept, word) && (found == Span{} || strings.HasPrefix(word, field.Role.String())) {
			found = Span{start, start + len(word)}
		}
		start += len(word) + 1
	}
	return found
}

// isLiteral reports whether an operand's value is in the literal slot.
func (v *fieldView) isLiteral(i int) bool {
	slot, arg := v.in.Form.Operands[i], &v.in.Args[i]
	if slot.Notation == table.NotationLiteral {
		return true
	}
	code := slot.Binding.Get(&v.bits)
	return slot.Class != table.NoClass && (arg.Kind == ArgConstant || arg.Kind == ArgExpr) &&
		(code == codeLiteral || code == codeLiteral64 || v.in.literalSize(slot, arg) > 0)
}

func (v *fieldView) literal(code []byte) Field {
	size := v.in.Form.Format.Size
	f := Field{Name: "literal", Bits: []BitRange{{8*len(code) - 1, 8 * size}}, Value: table.BitsOf(code[size:])[0], Meaning: unusedField}
	for i, span := range v.spans {
		if v.isLiteral(i) {
			if f.Args = append(f.Args, i); span.End > span.Start {
				f.Operands, f.Meaning = append(f.Operands, span), v.textOf(span)
			}
		}
	}
	return f
}
