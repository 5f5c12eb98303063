package isa

import (
	"errors"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// GPU describes one processor that code can be assembled for.
type GPU struct {
	// Name is its value for -mcpu, such as "gfx1100".
	Name string
	// OldNames are other values that mean the same, such as "tahiti".
	OldNames []string
	// Group is the family that it is listed under, such as "GFX11 (RDNA 3)".
	Group string
	// Products says what it is sold as. It may be empty.
	Products string
	// Major is the first number of its version, such as 11.
	Major int
}

func describe(g *target.GPU) GPU {
	oldNames := strings.FieldsFunc(g.OldNames, func(r rune) bool { return r == ',' })
	return GPU{g.Name, oldNames, g.Group, g.Products, g.Major}
}

// GPUs lists the processors, family by family, from the oldest.
func GPUs() []GPU {
	gpus := make([]GPU, len(target.GPUs))
	for i := range gpus {
		gpus[i] = describe(&target.GPUs[i])
	}
	return gpus
}

// Target is a GPU with a choice of features. It is immutable, and safe for concurrent use.
type Target struct {
	target        *target.Target
	gpu, features string
}

// NewTarget returns the target for values of llvm-mc's -mcpu and -mattr, such as "gfx1200"
// and "+real-true16,+wavefrontsize64".
//
// The error has a line for each name that is not known. llvm-mc only warns and ignores
// such a name, so the target that it would use is returned along with the error.
func NewTarget(gpu, features string) (*Target, error) {
	inner, warnings := target.New(gpu, features)
	t := &Target{inner, gpu, features}
	if len(warnings) > 0 {
		return t, errors.New(strings.Join(warnings, "\n"))
	}
	return t, nil
}

// GPU returns the target's processor. Its Name is empty if none was chosen.
func (t *Target) GPU() GPU { return describe(t.target.GPU) }

// Features returns the features that were given to NewTarget.
func (t *Target) Features() string { return t.features }

// Wave32 reports whether a wave has 32 lanes and not 64.
func (t *Target) Wave32() bool { return t.target.Wave32() }

// True16 reports whether 16-bit operands are halves of registers, such as v1.h.
func (t *Target) True16() bool { return t.target.Has(target.RealTrue16) }
