package codec

// rules are the checks on a matched instruction, in llvm-mc's order: the first that fails gives the error.
// Each returns false after reporting it.
var rules = [...]func(a *Assembler, in *Inst) bool{
	checkLDSDirect,
	checkHalves,
	checkScalarLiterals,
	checkVectorLiterals,
	checkConstantBus,
	checkDual,
	checkIntegerClamp,
	checkDotSelection,
	checkPackedScalars,
	checkRefusedElements,
	checkDPP,

	checkImage,

	checkVGPRSource,

	checkOffset,

	checkAccWrite,
	checkMFMA,

	checkCachePolicy,
	checkAGPRData,

	checkAlignment,

	checkGWSData,
	checkGDS,

	checkBlgpSpelling,

	checkNoAbs,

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
