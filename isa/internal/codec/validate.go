package codec

// rules are the checks on a matched instruction, in llvm-mc's order: the first that fails gives the error.
// Each returns false after reporting it.
var rules = [...]func(a *Assembler, in *Inst) bool{
	// lds_direct, op_sel against halves
	checkScalarLiterals,
	// vector literals, constant bus, VOPD, integer clamp
	checkRefusedElements,
	// DPP

	// image: d16, dim, tensor r128, MSAA, data size, address size, atomic dmask, gather dmask

	// movrels

	// memory: offsets

	// matrix: accvgpr_write, src2, MFMA

	// memory: cache policy, AGPR loads and stores

	checkAlignment,

	// DS

	// matrix: blgp

	// div_scale

	// scalar: waitcnt

	// memory: tfe

	// matrix: WMMA
}

func (a *Assembler) validate(in *Inst) bool {
	for _, rule := range rules {
		if !rule(a, in) {
			return false
		}
	}
	return true
}
