package sample

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/wavecheck/wavecheck/isa/internal/table"
)

// Operand codes.
const (
	firstInteger, integers = 128, 81
	firstFloat, floats     = 240, 8
	literal                = 255
	firstVGPR              = 256
	firstAGPR              = 768
	highHalf               = 128
)

// registers is how many of each file are used. It leaves room for the longest tuple in the smallest file.
const registers = 80

// filler picks the values of fields.
type filler struct {
	*rand.Rand
	// plainness is the odds against anything unusual, such as a modifier or a constant.
	plainness int
}

func (f filler) unusual() bool { return f.IntN(f.plainness) == 0 }

// encoding returns bytes of a form, and a literal after them in case it is needed.
func (f filler) encoding(form *table.Form) []byte {
	code := form.Fixed
	for _, slot := range form.Operands {
		slot.Binding.Put(&code, f.value(slot))
	}
	for _, slot := range form.Operands {
		for _, position := range [...]uint8{slot.Neg, slot.Abs, slot.Sext, slot.High} {
			if position != 0 && f.unusual() {
				code.SetBit(position, true)
			}
		}
	}
	for i := range code {
		code[i] = code[i]&^form.Mask[i] | form.Fixed[i]&form.Mask[i]
	}
	return binary.LittleEndian.AppendUint64(code.AppendBytes(nil, form.Format.Size), uint64(f.Uint32()>>(16*f.IntN(2))))
}

func (f filler) value(slot *table.Operand) uint64 {
	switch {
	case slot.Class != table.NoClass && slot.Is(table.FlagSdwa):
		return uint64(f.operandCode(slot) ^ firstVGPR)
	case slot.Class != table.NoClass:
		return uint64(f.operandCode(slot))
	case slot.Role == table.RoleDmask && !f.unusual():
		return 1 << f.IntN(4)
	case slot.Role == table.RoleA16:
		return f.Uint64() // some lengths of address need it
	case slot.Is(table.FlagOptional) && !slot.Is(table.FlagAlways) && !f.unusual():
		return uint64(slot.Default)
	case slot.Notation == table.NotationGprIdx:
		return f.Uint64N(16)
	case slot.Notation == table.NotationSlot:
		return f.Uint64N(3)
	}
	return f.Uint64()
}

func (f filler) operandCode(slot *table.Operand) int {
	class := slot.Class.Info()
	vector, scalar := class.VGPR || class.AGPR, class.SGPR
	switch {
	case slot.Number != table.NoNumber && f.unusual() && f.IntN(2) == 0:
		return f.constantCode(slot)
	case class.Named != 0 && (!vector && !scalar || f.unusual() && f.IntN(2) == 0):
		return f.namedCode(class.Named)
	case !vector || scalar && f.unusual() && f.IntN(2) == 0:
		if class.Dwords == 1 && !class.Mask {
			return f.IntN(registers)
		}
		return f.IntN(registers) &^ 3
	}
	number := f.IntN(registers)
	if class.Dwords > 1 || slot.Sizes != 0 {
		number &^= 1
	}
	switch {
	case !class.VGPR || class.AGPR && f.unusual():
		return firstAGPR + number
	case class.Half && class.Lo128 && f.unusual():
		return firstVGPR + highHalf + number
	}
	return firstVGPR + number
}

func (f filler) constantCode(slot *table.Operand) int {
	switch kind := f.IntN(3); {
	case kind == 0 && slot.Is(table.FlagLit):
		return literal
	case kind == 1:
		return firstFloat + f.IntN(floats)
	}
	return firstInteger + f.IntN(integers)
}

// namedCode returns the code of one of a set of named registers.
func (f filler) namedCode(set uint64) int {
	for range f.IntN(bits.OnesCount64(set)) {
		set &= set - 1
	}
	named := table.Named(bits.TrailingZeros64(set))
	if named == table.RegM0 || named == table.RegNull {
		return int(named.Info().Code) ^ f.IntN(2) // GFX11 swapped them
	}
	return int(named.Info().Code)
}
