package isa

import "github.com/wavecheck/wavecheck/isa/internal/codec"

// BitRange is a run of an encoding's bits, with both ends included. Bit 0 is the lowest of the first byte.
type BitRange struct{ High, Low int }

// Field is a named part of an encoding.
type Field struct {
	// Name is the field's name in its format. Bits that the format does not name are
	// "reserved", and a constant after the format is "literal".
	Name string
	// Bits lists the pieces of the value, most significant first.
	Bits  []BitRange
	Value uint64
	// Meaning says in a few words what the value stands for.
	Meaning string
	// Operands are the parts of the instruction's printed text that set the field.
	Operands []Range
}

// Fields returns the fields of the instruction at the start of code, ordered by their lowest bit,
// or nil if there is none. They cover each of its bits once. Their Operands refer to the text
// that Disassemble prints.
func (t *Target) Fields(code []byte) []Field {
	decoder := codec.NewDecoder(t.target)
	defer decoder.Release()
	in, size := decoder.Decode(code)
	if in == nil {
		return nil
	}
	return fieldsOf(in, code[:size])
}

func fieldsOf(in *codec.Inst, code []byte) (fields []Field) {
	for _, f := range in.FieldsOf(code) {
		field := Field{Name: f.Name, Value: f.Value, Meaning: f.Meaning}
		for _, bits := range f.Bits {
			field.Bits = append(field.Bits, BitRange(bits))
		}
		for _, span := range f.Operands {
			field.Operands = append(field.Operands, Range(span))
		}
		fields = append(fields, field)
	}
	return fields
}

// read sets the field's value from an encoding.
func (f *Field) read(code []byte) {
	f.Value = 0
	for _, bits := range f.Bits {
		for bit := bits.High; bit >= bits.Low; bit-- {
			f.Value = f.Value<<1 | uint64(code[bit/8]>>(bit%8)&1)
		}
	}
}
