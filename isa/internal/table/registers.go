package table

// Named is a register that has a name in place of a number, such as vcc.
type Named uint8

// NamedInfo describes a named register.
type NamedInfo struct {
	Name string
	// Also is another spelling, or empty.
	Also         string
	Code, Dwords uint8
	// Value reports that sources of any size take it, like an inline constant.
	Value bool
	Needs Condition
}

// Info describes the register.
func (n Named) Info() *NamedInfo { return &namedRegisters[n] }

// Class is a set of registers. The zero Class is empty.
type Class uint8

// ClassInfo describes a class.
type ClassInfo struct {
	Name string
	// Named has a bit for each named register in the class.
	Named                  uint64
	Dwords                 uint8
	SGPR, TTMP, VGPR, AGPR bool
	// Half restricts VGPRs to 16-bit halves, and Lo128 to the first 128.
	Half, Lo128 bool
	// Mask marks a lane mask, whose size is the wave's.
	Mask bool
}

// Info describes the class.
func (c Class) Info() *ClassInfo { return &classes[c] }

// ClassFor returns the operand's class for a register of some size, which is Class unless Sizes allows others.
func (o *Operand) ClassFor(dwords uint8) Class {
	usual := o.Class.Info()
	if o.Sizes>>dwords&1 == 0 || usual.Dwords == dwords {
		return o.Class
	}
	for c := range classes {
		if other := &classes[c]; other.Dwords == dwords && other.VGPR == usual.VGPR && other.AGPR == usual.AGPR &&
			!other.SGPR && !other.Half {
			return Class(c)
		}
	}
	return o.Class
}
