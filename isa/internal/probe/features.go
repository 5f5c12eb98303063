package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// generationFeature matches the features that stand for a whole generation's instructions. Switching one
// makes llvm-mc mix the encodings of several generations, which the tables do not follow.
var generationFeature = regexp.MustCompile(`^(gfx\d+|gfx(8|9|1\d|90a|940|1250)-insts|ci-insts|gcn3-encoding|.*-islands)$`)

func isSingleFeature(name string) bool { return !generationFeature.MatchString(name) }

// probeFeatures turns each feature on and off, and compares which mnemonics come and go.
// It takes the first chosen GPU of each group.
func (p *prober) probeFeatures() {
	seen := map[string]bool{}
	for _, s := range p.everyGPU() {
		group := s.target().GPU.Group
		if seen[group] {
			continue
		}
		seen[group] = true
		// What differs without -mattr is for probeSpellings to report.
		usual := p.disagreements(s)
		for f := range target.Feature(target.NumFeatures) {
			if p.features(f.String()) {
				p.probeSwitch(setup{s.gpu, "+" + f.String()}, usual)
				p.probeSwitch(setup{s.gpu, "-" + f.String()}, usual)
			}
		}
		p.announce("features", s, len(p.spellings))
	}
}

// The ways to disagree on a mnemonic.
const (
	onlyLLVM = "llvm-mc"
	onlyOurs = "wavecheck"
)

// disagreements returns, for each spelling, the tool that alone knows it or else nothing.
func (p *prober) disagreements(s setup) []string {
	only := make([]string, len(p.spellings))
	// Some features together stop llvm-mc before it reads anything, and bisecting would blame every line.
	if p.llvm.assemble(s, []string{"s_nop 0"})[0].crashed {
		p.crashes++
		return only
	}
	want, got := p.llvm.assemble(s, p.spellings), p.ours.assemble(s, p.spellings)
	for i := range only {
		switch {
		case want[i].crashed:
			p.crashes++
			continue
		case isKnown(want[i]) && !isKnown(got[i]):
			only[i] = onlyLLVM
		case isKnown(got[i]) && !isKnown(want[i]):
			only[i] = onlyOurs
		}
		p.compared++
	}
	return only
}

func (p *prober) probeSwitch(s setup, usual []string) {
	spellings := map[string][]string{}
	for i, only := range p.disagreements(s) {
		if only != usual[i] {
			spellings[only] = append(spellings[only], p.spellings[i])
		}
	}
	for _, only := range []string{onlyLLVM, onlyOurs} {
		if list := spellings[only]; list != nil {
			p.add(fmt.Sprintf("with %s, only %s has %s", s.features, only, strings.Join(list, " ")), "", s.gpu)
		}
	}
}
