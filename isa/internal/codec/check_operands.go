package codec

import (
	"github.com/wavecheck/wavecheck/isa/internal/table"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// isLiteral reports whether an operand needs the literal slot.
func (in *Inst) isLiteral(i int) bool {
	arg := &in.Args[i]
	return (arg.Kind == ArgConstant || arg.Kind == ArgExpr) && in.literalSize(in.Form.Operands[i], arg) > 0
}

// checkScalarLiterals rejects a scalar instruction whose sources need two different literals.
func checkScalarLiterals(a *Assembler, in *Inst) bool {
	if !in.Form.Has(table.TraitSalu) {
		return true
	}
	var first *Arg
	for i := range in.Args {
		switch arg := &in.Args[i]; {
		case !in.isLiteral(i):
		case first == nil:
			first = arg
		case first.Kind == ArgExpr || arg.Kind == ArgExpr || uint32(first.Value) != uint32(arg.Value):
			return a.p.FailAt(arg.Pos, "only one unique literal operand is allowed")
		}
	}
	return true
}

// checkRefusedElements rejects an array modifier with an element set that the form has no use for.
func checkRefusedElements(a *Assembler, in *Inst) bool {
	for i, slot := range in.Form.Operands {
		if slot.Refuse == 0 || in.Args[i].Pos == 0 || (in.Args[i].Value^int64(slot.Default))&int64(slot.Refuse) == 0 {
			continue
		}
		if slot.Role == table.RoleOpSelHi {
			return a.p.FailAt(in.pos(table.RoleOpSel), "invalid op_sel operand")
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
