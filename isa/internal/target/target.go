// Package target describes the GPU and features that code is assembled for.
package target

import "strings"

// Feature is one of the names that -mattr takes.
type Feature uint16

// String returns the feature's name in -mattr.
func (f Feature) String() string { return featureNames[f] }

// FindFeature returns the feature with the given name.
func FindFeature(name string) (Feature, bool) {
	for f := range featureNames {
		if featureNames[f] == name {
			return Feature(f), true
		}
	}
	return 0, false
}

// Features is a set of features.
type Features [(NumFeatures + 63) / 64]uint64

// Has reports whether f is in the set.
func (s *Features) Has(f Feature) bool { return s[f/64]>>(f%64)&1 != 0 }

func (s *Features) set(f Feature, on bool) {
	s[f/64] &^= 1 << (f % 64)
	if on {
		s[f/64] |= 1 << (f % 64)
	}
}

// implication says that one feature brings another with it.
type implication struct{ feature, implied Feature }

// enable turns on f and what it implies.
func (s *Features) enable(f Feature) {
	s.set(f, true)
	for _, rule := range implications {
		if rule.feature == f {
			s.enable(rule.implied)
		}
	}
}

// disable turns off f and what implies it.
func (s *Features) disable(f Feature) {
	s.set(f, false)
	for _, rule := range implications {
		if rule.implied == f {
			s.disable(rule.feature)
		}
	}
}

// GPU is one value of -mcpu.
type GPU struct {
	Name string
	// OldNames lists its other names, such as "tahiti", separated by commas.
	OldNames string
	// Group is the heading that it is listed under, and Products what it is sold as.
	Group, Products        string
	Major, Minor, Stepping int
	features               Features
}

// FindGPU returns the GPU with the given name or old name, or nil.
func FindGPU(name string) *GPU {
	for i := range GPUs {
		if GPUs[i].Name == name {
			return &GPUs[i]
		}
		for old := range strings.SplitSeq(GPUs[i].OldNames, ",") {
			if old == name && name != "" {
				return &GPUs[i]
			}
		}
	}
	return nil
}

// Generation is a GPU's major version as its features tell it.
type Generation uint8

// The generations. A target with no generation's feature is treated as GFX6.
const (
	GFX6 Generation = iota + 6
	GFX7
	GFX8
	GFX9
	GFX10
	GFX11
	GFX12
)

// Target is a GPU with the features that the user chose.
type Target struct {
	Features
	// GPU has no name and version 0.0.0 if -mcpu was absent or unknown.
	GPU *GPU
	Gen Generation
}

var noGPU GPU

// New returns the target for -mcpu and -mattr, and llvm-mc's warning for each name that it ignores.
func New(cpu, features string) (t *Target, warnings []string) {
	t = &Target{GPU: FindGPU(cpu)}
	if t.GPU == nil {
		t.GPU = &noGPU
		if cpu != "" {
			// llvm-mc looks the name up twice: for features, and for tuning.
			warning := "'" + cpu + "' is not a recognized processor for this target (ignoring processor)"
			warnings = append(warnings, warning)
			defer func() { warnings = append(warnings, warning) }()
		}
	}
	t.Features = t.GPU.features
	for word := range strings.SplitSeq(features, ",") {
		if word != "" && !t.apply(word) {
			if word[0] != '+' && word[0] != '-' {
				word = "+" + word
			}
			warnings = append(warnings, "'"+strings.ToLower(word)+"' is not a recognized feature for this target (ignoring feature)")
		}
	}
	t.Gen = t.generation()
	t.settleWaveSize()
	return t, warnings
}

func (t *Target) apply(word string) bool {
	name := word
	if word[0] == '+' || word[0] == '-' {
		name = word[1:]
	}
	f, known := FindFeature(strings.ToLower(name))
	switch {
	case !known:
	case word[0] == '-':
		t.disable(f)
	default:
		t.enable(f)
	}
	return known
}

func (t *Target) generation() Generation {
	for i, f := range [...]Feature{Gfx12, Gfx11, Gfx10, Gfx9, VolcanicIslands, SeaIslands} {
		if t.Has(f) {
			return GFX12 - Generation(i)
		}
	}
	return GFX6
}

// settleWaveSize leaves one wave size on. Asking for both lets the assembler take either spelling.
func (t *Target) settleWaveSize() {
	wave32, wave64 := t.Has(Wavefrontsize32), t.Has(Wavefrontsize64)
	if wave32 != wave64 {
		return
	}
	narrow := t.Gen >= GFX10 && (!wave32 || !t.Has(Gfx1250Insts))
	t.set(Wavefrontsize32, narrow)
	t.set(Wavefrontsize64, !narrow)
	if wave32 {
		t.set(AssemblerPermissiveWavesize, !t.Has(AssemblerPermissiveWavesize))
	}
}

// Wave32 reports whether a wave has 32 lanes.
func (t *Target) Wave32() bool { return t.Has(Wavefrontsize32) }

// AsWave32 returns the features with the wave size changed to 32.
func (t *Target) AsWave32() *Features {
	s := t.Features
	s.set(Wavefrontsize32, true)
	s.set(Wavefrontsize64, false)
	return &s
}
