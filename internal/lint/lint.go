// Package lint finds the checks of a test that test nothing, or less than they seem to.
package lint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/filecheck"
	"github.com/wavecheck/wavecheck/internal/lit"
	"github.com/wavecheck/wavecheck/internal/testcase"
	"github.com/wavecheck/wavecheck/isa"
)

// Rule names a kind of finding.
type Rule string

// The rules.
const (
	Misspelt     Rule = "misspelt-directive"
	MissingColon Rule = "missing-colon"
	UnusedPrefix Rule = "prefix-not-enabled"
	PrefixClash  Rule = "prefix-clash"
	Unchecked    Rule = "unchecked-instruction"
	PartialToken Rule = "partial-token"
	Duplicate    Rule = "duplicate-case"
	GPUMismatch  Rule = "gpu-mismatch"
	Lookalike    Rule = "lookalike-character"
)

// Finding is one warning.
type Finding struct {
	Rule    Rule
	Range   isa.Range
	Message string
	// Fix is nil unless there is one certain way to put it right.
	Fix *Fix
}

// Fix replaces a range of the text that its finding is in.
type Fix struct {
	Title string
	Range isa.Range
	Text  string
}

// Test returns the findings for a test, in order. Result must come from a run with Explain set.
func Test(test *lit.Test, result *lit.Result) []Finding {
	enabled := testcase.Prefixes(test.Prefixes())
	var findings []Finding
	if prefixesKnown(test) {
		findings = directives(test.Lines, testcase.Read, enabled, "no RUN line enables")
	}
	findings = append(findings, runLines(test, enabled)...)
	findings = append(findings, duplicates(test.Lines, enabled)...)
	findings = append(findings, unchecked(test, result)...)
	// In a test that passes, such a character is meant.
	if result.Verdict != lit.Pass {
		for found := range test.Lookalikes() {
			findings = append(findings, Finding{Lookalike, found.Range, "this is " + found.Name, &Fix{"Use the plain character", found.Range, found.Plain}})
		}
	}
	for _, run := range result.Runs {
		for _, stage := range run.Stages {
			if stage.ChecksTest && stage.Check != nil {
				findings = append(findings, partialTokens(stage.Check, stage.Input())...)
			}
		}
	}
	return ordered(findings)
}

// Panes is one run of the page's two panes.
type Panes struct {
	Checks string
	// Inline reports that Checks is the source, with the checks in its comments.
	Inline bool
	// Prefixes are FileCheck's; none means CHECK.
	Prefixes []string
	// Input is what FileCheck read, and Checked its result with Explain set, or nil.
	Input   []byte
	Checked *filecheck.Result
	// Assembly is nil in Text mode. Its listing is Input, or the end of Input.
	Assembly *isa.Result
}

// Findings returns the findings in the checks and those in the source, each in order.
func (p *Panes) Findings() (inChecks, inSource []Finding) {
	enabled := testcase.Prefixes{}
	for _, prefix := range p.Prefixes {
		enabled[prefix] = true
	}
	if len(enabled) == 0 {
		enabled["CHECK"] = true
	}
	read := testcase.ReadBare
	if p.Inline {
		read = testcase.Read
	}
	inChecks = directives(lit.IndexLines(p.Checks), read, enabled, "the flags do not enable")
	if p.Checked != nil {
		inChecks = append(inChecks, partialTokens(p.Checked, p.Input)...)
		inSource = p.unchecked()
	}
	return ordered(inChecks), inSource
}

func ordered(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Range.Start-b.Range.Start, cmp.Compare(a.Rule, b.Rule))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Range.Start == b.Range.Start && a.Rule == b.Rule })
}

// prefixesKnown reports that no RUN line can enable a prefix in a way that we cannot read.
func prefixesKnown(test *lit.Test) bool {
	for i := range test.Runs {
		for _, stage := range test.Runs[i].PossibleStages() {
			if strings.HasPrefix(stage.Tool, "%{") || stage.Tool == "FileCheck" && stage.Checker() == nil {
				return false
			}
		}
	}
	return test.Err == nil
}

// runLines finds stages that disagree on the GPU, and prefixes that end like a suffix.
func runLines(test *lit.Test, enabled testcase.Prefixes) []Finding {
	var findings []Finding
	clashed := map[string]bool{}
	for i := range test.Runs {
		run := &test.Runs[i]
		for _, pipeline := range slices.Concat(run.Pipelines, run.Conditional) {
			if mismatch := pipeline.Mismatch(); mismatch != nil {
				findings = append(findings, gpuFinding(test, run, mismatch))
			}
		}
		for _, stage := range run.PossibleStages() {
			if stage.Tool != "FileCheck" {
				continue
			}
			for _, prefix := range stage.Prefixes() {
				if base, kind := testcase.SplitDirective(prefix); kind != filecheck.Plain && enabled[base] && !clashed[prefix] {
					clashed[prefix] = true
					place, _ := lastIn(test, run, prefix)
					findings = append(findings, Finding{Rule: PrefixClash, Range: place,
						Message: "the prefix " + prefix + " also reads as the prefix " + base + " with the suffix " + kind.Suffix()})
				}
			}
		}
	}
	return findings
}

func gpuFinding(test *lit.Test, run *lit.RunLine, mismatch *lit.Mismatch) Finding {
	want, given := mismatch.Producer.GPU(), mismatch.Consumer.GPU()
	place, found := lastIn(test, run, given)
	finding := Finding{Rule: GPUMismatch, Range: place, Message: mismatch.String()}
	// The checks are written for the producer's output, so it is ptxas that must follow.
	if found && mismatch.Consumer.Tool == "ptxas" {
		finding.Fix = &Fix{"Change to " + want, place, want}
	}
	return finding
}

// lastIn finds a word in a RUN line as written. If a substitution supplied it, the range is the whole line's.
func lastIn(test *lit.Test, run *lit.RunLine, word string) (isa.Range, bool) {
	text := test.Source[run.Range.Start:run.Range.End]
	for end := len(text); ; {
		at := strings.LastIndex(text[:end], word)
		if at < 0 {
			return run.Range, false
		}
		if end = at + len(word); end == len(text) || !testcase.IsWordByte(text[end]) {
			return isa.Range{Start: run.Range.Start + at, End: run.Range.Start + end}, true
		}
		end--
	}
}

// duplicates finds cases that repeat an earlier one, instruction and checks alike.
func duplicates(lines *lit.Lines, enabled testcase.Prefixes) []Finding {
	texts := make([]string, 0, lines.Count())
	for _, text := range lines.All() {
		texts = append(texts, text)
	}
	cases, read := testcase.Group(texts, enabled)
	var findings []Finding
	seen := map[string]int{}
	for _, c := range cases {
		if c.Statement < 0 {
			continue
		}
		if !read[c.Statement].IsInstruction() {
			// After a directive or a label, the same text can mean something else.
			if len(seen) > 0 {
				seen = map[string]int{}
			}
			continue
		}
		key, alone := caseKey(c, read)
		if !alone {
			continue
		}
		first, repeated := seen[key]
		if !repeated {
			seen[key] = c.Statement
			continue
		}
		findings = append(findings, Finding{
			Rule: Duplicate, Range: codeRange(lines, c.Statement+1), Fix: removal(lines, c),
			Message: "this case repeats the one at line " + strconv.Itoa(first+1),
		})
	}
	return findings
}

// caseKey returns a case's text, and whether it stands alone: it has checks, and none ties it to its neighbours.
func caseKey(c testcase.Case, lines []testcase.Line) (key string, alone bool) {
	parts := make([]string, 0, len(c.Checks)+1)
	for _, i := range c.Checks {
		if _, kind := testcase.SplitDirective(lines[i].Word); kind != filecheck.Plain && len(parts) == 0 {
			return "", false
		}
		pattern := testcase.ReplaceLineUses(lines[i].Rest, func(offset int) string { return strconv.Itoa(i + offset - c.Statement) })
		parts = append(parts, lines[i].Word+":"+testcase.Squeeze(pattern))
	}
	slices.Sort(parts)
	return testcase.Squeeze(lines[c.Statement].Code) + "\n" + strings.Join(parts, "\n"), len(parts) > 0
}

// removal deletes a case and the blank line above it, unless a comment lies within it.
func removal(lines *lit.Lines, c testcase.Case) *Fix {
	first, last := c.Span()
	if last-first > len(c.Checks) {
		return nil
	}
	first, last = first+1, last+1
	isBlank := func(n int) bool { return n > lines.Count() || strings.TrimSpace(lines.Text(n)) == "" }
	if first > 1 && isBlank(first-1) && isBlank(last+1) {
		first--
	}
	return &Fix{Title: "Remove the case", Range: isa.Range{Start: lines.Whole(first).Start, End: lines.Whole(last).End}}
}

// codeRange returns the place of a line's statement.
func codeRange(lines *lit.Lines, n int) isa.Range {
	text := lines.Text(n)
	start := lines.Range(n).Start + len(text) - len(strings.TrimLeft(text, " \t"))
	return isa.Range{Start: start, End: start + len(testcase.Read(text).Code)}
}
