package codec

// rules are the checks on a matched instruction, in llvm-mc's order: the first that fails gives the error.
// Each returns false after reporting it.
var rules = [...]func(a *Assembler, in *Inst) bool{
	// lds_direct, op_sel against halves
	checkScalarLiterals,
	// vector literals, constant bus, VOPD, integer clamp
	checkRefusedElements,
	// DPP

	checkImage,

	// movrels

	checkOffset,

	checkAccWrite,
	checkMFMA,

	checkCachePolicy,
	checkAGPRData,

	checkAlignment,

	checkGWSData,
	checkGDS,

	checkBlgpSpelling,

	// div_scale

	checkWaitRegister,

	checkStoreTFE,

	checkWMMAFormats,
}

func (a *Assembler) validate(in *Inst) bool {
	for _, rule := range rules {
		if !rule(a, in) {
			return false
		}
	}
	return true
}
