package codec

import (
	"slices"

	"github.com/wavecheck/wavecheck/isa/internal/table"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// checkScalarLiterals rejects a scalar instruction whose sources need two different literals.
func checkScalarLiterals(a *Assembler, in *Inst) bool {
	i, j := in.Form.Index(table.RoleSrc0), in.Form.Index(table.RoleSrc1)
	if i < 0 || j < 0 {
		return true
	}
	first, counts0 := in.scalarLiteral(i)
	second, counts1 := in.scalarLiteral(j)
	if !counts0 || !counts1 || first == second && in.Args[i].Kind != ArgExpr && in.Args[j].Kind != ArgExpr {
		return true
	}
	return a.p.FailAt(in.Args[j].Pos, "only one unique literal operand is allowed")
}

// scalarLiteral returns the value by which a source's literal is compared with another.
// llvm-mc overlooks lit() around a value that could be inline.
func (in *Inst) scalarLiteral(i int) (value int64, counts bool) {
	arg, n := &in.Args[i], in.Form.Operands[i].Number
	if value = arg.Value; !is64Bit(n) {
		value = int64(literalWord(n, arg))
	}
	return value, arg.Kind == ArgExpr || arg.Kind == ArgConstant && !isInline(arg.Value, n, in.Target)
}

func refusesElements(form *table.Form) bool {
	return slices.ContainsFunc(form.Operands, func(slot *table.Operand) bool { return slot.Refuse != 0 })
}

// checkRefusedElements rejects an array modifier with an element set that the form has no use for.
func checkRefusedElements(a *Assembler, in *Inst) bool {
	for i, slot := range in.Form.Operands {
		if slot.Refuse == 0 || in.Args[i].Pos == 0 || (in.Args[i].Value^int64(slot.Default))&int64(slot.Refuse) == 0 {
			continue
		}
		return a.p.FailAt(in.Args[i].Pos, "invalid "+slot.Role.String()+" operand")
	}
	return true
}

// checkAlignment rejects a tuple that starts at an odd VGPR or AGPR, on targets that read them in pairs.
func checkAlignment(a *Assembler, in *Inst) bool {
	if !a.t.Has(target.VgprAlign2) {
		return true
	}
	for i, slot := range in.Form.Operands {
		if arg := &in.Args[i]; arg.Kind == ArgRegister && arg.Reg.isOddTuple() && !slot.Is(table.FlagUnaligned) {
			return a.p.FailAt(in.Pos, "invalid register class: vgpr tuples must be 64 bit aligned")
		}
	}
	return true
}
