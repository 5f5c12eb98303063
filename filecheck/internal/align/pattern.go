// Package align finds where a line differs from a pattern that it almost matches.
package align

import (
	"slices"
	"strings"
)

// Only this much of a pattern and of a line is compared.
const (
	maxUnits = 400
	maxLine  = 800
)

// unit is one byte that must match, or a wildcard. start and end are its place in the
// pattern's source; all the bytes of a variable's value share the variable's place.
type unit struct {
	char       byte
	isWildcard bool
	regex      string
	start, end int
}

// Pattern is a sequence of text and wildcards.
type Pattern struct {
	IgnoreCase bool
	// WholeLine makes text before and after the pattern count as a difference.
	WholeLine bool

	units []unit
}

// Size is the number of bytes and wildcards, against which a cost can be judged.
func (p *Pattern) Size() int { return len(p.units) }

func (p *Pattern) fold(c byte) byte {
	if p.IgnoreCase && 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func (p *Pattern) room(text string) int { return min(len(text), maxUnits-len(p.units)) }

// AddText adds text that is written at start.
func (p *Pattern) AddText(text string, start int) {
	p.units = slices.Grow(p.units, p.room(text))
	for i := range p.room(text) {
		p.units = append(p.units, unit{char: p.fold(text[i]), start: start + i, end: start + i + 1})
	}
}

// AddValue adds text that the source from start to end stands for.
func (p *Pattern) AddValue(text string, start, end int) {
	for i := range p.room(text) {
		p.units = append(p.units, unit{char: p.fold(text[i]), start: start, end: end})
	}
}

// AddWildcard adds a regular expression. One that follows another is joined to it.
func (p *Pattern) AddWildcard(regex string, start, end int) {
	switch last := len(p.units) - 1; {
	case len(p.units) == maxUnits:
	case last < 0 || !p.units[last].isWildcard:
		p.units = append(p.units, unit{isWildcard: true, regex: regex, start: start, end: end})
	case len(p.units[last].regex) < maxLine:
		p.units[last].regex += regex
		p.units[last].end = end
	}
}

// Candidates returns, in order, the offsets of the lines of text that are worth aligning:
// the first few, and those that share the most pairs of bytes with the pattern.
func (p *Pattern) Candidates(text string) []int {
	const first, likeliest, pairs = 2, 2, 1024
	pair := func(a, b byte) int { return (int(a)*37 + int(b)) % pairs }
	// seenIn is 0 for a pair that the pattern lacks, and else marks the last line to have it.
	var seenIn [pairs]int32
	for i := 1; i < len(p.units); i++ {
		if a, b := &p.units[i-1], &p.units[i]; !a.isWildcard && !b.isWildcard {
			seenIn[pair(a.char, b.char)] = -1
		}
	}
	var chosen []int
	var best [likeliest]struct{ start, shared int }
	start := 0
	for line := range strings.Lines(text) {
		shared, mark := 0, int32(start+1)
		for i := 1; i < len(line); i++ {
			if seen := &seenIn[pair(p.fold(line[i-1]), p.fold(line[i]))]; *seen != 0 && *seen != mark {
				*seen = mark
				shared++
			}
		}
		switch {
		case shared == 0:
		case len(chosen) < first:
			chosen = append(chosen, start)
		case shared > best[0].shared:
			best[1] = best[0]
			best[0].start, best[0].shared = start, shared
		case shared > best[1].shared:
			best[1].start, best[1].shared = start, shared
		}
		start += len(line)
	}
	for _, b := range best {
		if b.shared > 0 {
			chosen = append(chosen, b.start)
		}
	}
	slices.Sort(chosen)
	return chosen
}
