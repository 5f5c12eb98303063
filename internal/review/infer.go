package review

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/filecheck"
	"github.com/wavecheck/wavecheck/internal/cmdline"
	"github.com/wavecheck/wavecheck/internal/lit"
	"github.com/wavecheck/wavecheck/internal/testcase"
	"github.com/wavecheck/wavecheck/isa"
)

const (
	// sampleSize is how many of a prefix's cases each candidate GPU is tried on.
	sampleSize = 16
	// maxInferred bounds the prefixes of a file that a GPU is inferred for.
	maxInferred = 32
)

// inferSetups makes a RUN line for each prefix that no shown one enables.
func (s *side) inferSetups(options Options, guide *side) []setup {
	if s.diff.whole && options.GPU == "" && len(s.runs) > 0 {
		return nil
	}
	enabled := map[string]bool{}
	for _, shown := range s.setups {
		for _, prefix := range shown.Prefixes {
			enabled[prefix] = true
		}
	}
	var prefixes []string
	users := map[string][]*testCase{}
	for _, c := range s.cases {
		for _, k := range c.checks {
			if enabled[k.prefix] || c.cut || users[k.prefix] == nil && len(prefixes) == maxInferred {
				continue
			}
			if list := users[k.prefix]; list == nil {
				prefixes = append(prefixes, k.prefix)
			} else if list[len(list)-1] == c {
				continue
			}
			users[k.prefix] = append(users[k.prefix], c)
		}
	}
	var setups []setup
	for _, prefix := range prefixes {
		candidates, named := s.candidates(prefix, prefixes, options, guide)
		setups = append(setups, s.bestSetup(prefix, users[prefix], candidates, named))
	}
	return setups
}

// candidates returns the targets to try, likeliest first, and whether a name picked them.
func (s *side) candidates(prefix string, prefixes []string, options Options, guide *side) (runs []Run, named bool) {
	gpus, origin := gpusNamedBy(prefix), Inferred
	if len(gpus) == 0 {
		gpus = gpusNamedBy(path.Base(s.diff.path))
	}
	if options.GPU != "" {
		gpus, origin = []string{options.GPU}, Chosen
	}
	if named = len(gpus) > 0; !named {
		for _, other := range prefixes {
			gpus = append(gpus, gpusNamedBy(other)...)
		}
		for _, gpu := range slices.Backward(isa.GPUs()) {
			if !strings.Contains(gpu.Name, "generic") && !slices.Contains(gpus, gpu.Name) {
				gpus = append(gpus, gpu.Name)
			}
		}
	}
	if guide != nil {
		for _, used := range guide.setups {
			if used.GPU != "" && (!named || slices.Contains(gpus, used.GPU)) {
				runs = append(runs, Run{GPU: used.GPU, Features: used.Features, Origin: origin})
			}
		}
	}
	for _, gpu := range gpus {
		for _, features := range featureChoices(gpu, prefix, options) {
			runs = append(runs, Run{GPU: gpu, Features: features, Origin: origin})
		}
	}
	return runs, named
}

// featureChoices returns the settings of wave size and True16 that change something on a GPU.
func featureChoices(gpu, prefix string, options Options) []string {
	target, err := isa.NewTarget(gpu, "")
	if options.Features != "" || err != nil || !target.Wave32() {
		return []string{options.Features}
	}
	halves := "+real-true16"
	if target.True16() {
		halves = "-real-true16"
	}
	if strings.Contains(prefix, "64") {
		return []string{"+wavefrontsize64", "+wavefrontsize64," + halves, "", halves}
	}
	return []string{"", halves, "+wavefrontsize64", "+wavefrontsize64," + halves}
}

// gpusNamedBy returns the GPUs that a name such as "GFX11-W64" or "gfx90a_err.s" stands for.
func gpusNamedBy(name string) []string {
	name = strings.ToLower(name)
	_, after, found := strings.Cut(name, "gfx")
	end := 0
	for end < len(after) && testcase.IsWordByte(after[end]) && after[end] != '_' {
		end++
	}
	if !found || end == 0 {
		return nil
	}
	model := "gfx" + after[:end]
	var gpus []string
	for _, gpu := range isa.GPUs() {
		if gpu.Name == model || "gfx"+strconv.Itoa(gpu.Major) == model && !strings.Contains(gpu.Name, "generic") {
			gpus = append(gpus, gpu.Name)
		}
	}
	return gpus
}

// bestSetup returns the first candidate on which most of a sample of the prefix's checks pass.
func (s *side) bestSetup(prefix string, cases []*testCase, candidates []Run, named bool) setup {
	var sample strings.Builder
	checks, errors := 0, false
	for i := 0; i < len(cases); i += len(cases)/sampleSize + 1 {
		c := cases[i]
		sample.WriteString(c.statement + "\n")
		for _, k := range c.checks {
			if k.prefix == prefix && checks < maxChecks && k.kind != filecheck.Not && k.kind != filecheck.Empty {
				checks, errors = checks+1, errors || isDiagnostic(k.pattern)
				sample.WriteString("# " + prefix + ": " + testcase.ReplaceLineUses(k.pattern, func(int) string { return "{{[0-9]+}}" }) + "\n")
			}
		}
	}
	disassemble := readBytes(cases[0].statement) != ""
	best, most := setup{}, -1
	for _, candidate := range candidates {
		tried, passed := newSetup(candidate, prefix, disassemble, errors), 0
		if checker := newTest(sample.String(), []setup{tried}).Run(lit.Options{Explain: true}).Runs[0].Last("FileCheck"); checker != nil && checker.Check != nil {
			for _, directive := range checker.Check.Directives {
				if directive.Status == filecheck.Passed {
					passed++
				}
			}
		}
		if passed > most {
			best, most = tried, passed
		}
		if most == checks {
			break
		}
	}
	if most <= 0 && !named {
		return setup{Run: Run{Origin: Inferred, Prefixes: []string{prefix}, Skipped: "no GPU fits these checks; name one"}}
	}
	return best
}

func newSetup(run Run, prefix string, disassemble, errors bool) setup {
	words := []string{"llvm-mc", "-triple=amdgcn", "-mcpu=" + run.GPU, "-mattr=" + run.Features, "-show-encoding", sideName}
	if disassemble {
		words = append(words, "-disassemble")
	}
	command := cmdline.Join(words)
	if errors {
		command += " -filetype=null 2>&1"
	}
	command += " | FileCheck --allow-empty --check-prefix=" + prefix + " " + sideName
	run.Prefixes = []string{prefix}
	return setup{run, lit.RunLine{Pipelines: lit.ParseCommand(command).Pipelines}}
}
