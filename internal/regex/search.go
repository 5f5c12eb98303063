package regex

import "strings"

// maxLiterals bounds the literal parts that a search keeps track of.
const maxLiterals = 32

// analyze finds what a search can use to skip text. It is left until the first search,
// as many patterns are compiled only to be validated.
func (re *Regexp) analyze() {
	if re.analyzed {
		return
	}
	re.analyzed = true
	useLetters := re.Index != nil // strings.Index cannot ignore case
	leading, inLiteral := true, false
	for pc := 0; pc < len(re.code); pc = re.after(pc) {
		switch in := &re.code[pc]; {
		case in.op == opOpen || in.op == opClose:
			continue
		case in.op == opByte || in.op == opLetter && useLetters:
			if !inLiteral && len(re.literals) < maxLiterals {
				re.literals = append(re.literals, literal{start: len(re.literalBytes)})
				re.hasPrefix, inLiteral = re.hasPrefix || leading, true
			}
			if inLiteral {
				re.literalBytes = append(re.literalBytes, byte(in.arg))
				re.literals[len(re.literals)-1].end = len(re.literalBytes)
			}
		default:
			re.atLineStart = re.atLineStart || leading && in.op == opLineStart
			inLiteral = false
		}
		leading = false
	}
	all := string(re.literalBytes)
	for i := range re.literals {
		l := &re.literals[i]
		l.text = all[l.start:l.end]
	}
	re.choosePhases()
	if !re.flat {
		re.markNullableJoins()
	}
}

// search leaves the first match at or after from in re.offsets.
func (re *Regexp) search(from int, groups bool) bool {
	for {
		if from = re.skipToLiterals(from); from < 0 {
			return false
		}
		if re.searchLine(from, groups) {
			return true
		}
		if re.multiline || re.exhausted() {
			return false
		}
		length := strings.IndexByte(re.text[from:], '\n')
		if length < 0 {
			return false
		}
		from += length + 1
	}
}

// place returns the first place of a literal at or after from, or -1. Successive calls
// never read the same text twice.
func (re *Regexp) place(l *literal, from int) int {
	if l.next < from {
		l.next = re.index(l.text, from)
	}
	return l.next
}

// skipToLiterals returns the start of the first line from here on that holds all the
// literals, or -1. If a match can span lines, the whole text counts as one.
func (re *Regexp) skipToLiterals(from int) int {
	for i, agreed := 0, 0; agreed < len(re.literals); i++ {
		if i == len(re.literals) {
			i = 0
		}
		at := re.place(&re.literals[i], from)
		if at < 0 {
			return -1
		}
		if agreed++; !re.multiline {
			if last := strings.LastIndexByte(re.text[from:at], '\n'); last >= 0 {
				from += last + 1
				agreed = 1
			}
		}
	}
	return from
}

// endsSearch reports that no match starting before pos in this line can go past it.
func (re *Regexp) endsSearch(pos int) bool {
	return pos >= len(re.text) || !re.multiline && re.text[pos] == '\n'
}

// nextStart returns the first place from pos on in this line where the prefix allows
// a match to start, or -1.
func (re *Regexp) nextStart(pos int) int {
	if !re.hasPrefix {
		return pos
	}
	at := re.place(&re.literals[0], pos)
	if at < 0 {
		return -1
	}
	if !re.multiline && strings.IndexByte(re.text[pos:at], '\n') >= 0 {
		return -1
	}
	return at
}

// searchLine looks for a match that starts in the line from from on.
func (re *Regexp) searchLine(from int, groups bool) bool {
	if re.referenced != 0 {
		return re.searchWithBackrefs(from)
	}
	if re.flat {
		if outcome := re.searchFlat(from); outcome != gaveUp {
			return outcome == matched
		}
	}
	start, end := re.leftmostLongest(from)
	if start < 0 {
		return false
	}
	re.clearGroups()
	re.offsets[0], re.offsets[1] = start, end
	if groups && re.groups > 0 {
		re.assignGroups(start, end)
	}
	return true
}

func (re *Regexp) clearGroups() {
	for i := range re.offsets {
		re.offsets[i] = -1
	}
}

// searchFlat backtracks over a flat pattern, but gives up before that stops being linear.
//
// Of two ways for a flat pattern to match from one place, taking the later boundary after
// each item is a third. So the greedy way, which is found first, is also the longest.
func (re *Regexp) searchFlat(from int) outcome {
	const allowance, allowancePerByte = 4096, 16
	before := re.steps
	for start := from; ; start++ {
		if start = re.nextStart(start); start < 0 {
			return failed
		}
		re.reached = max(re.reached, start)
		limit := before + allowance + allowancePerByte*int64(start-from+len(re.code))
		if outcome := re.backtrack(start, len(re.text), firstEnd, limit); outcome != failed {
			return outcome
		}
		if re.endsSearch(start) || re.atLineStart && !re.multiline {
			return failed
		}
	}
}

// searchWithBackrefs lets the simulation, to which a back-reference is just its group's
// pattern again, propose matches, and has the backtracker try them longest first.
func (re *Regexp) searchWithBackrefs(from int) bool {
	const patience = 100_000 // steps for one start before it pays to remember states
	for !re.exhausted() {
		start, end := re.leftmostLongest(from)
		if start < 0 {
			return false
		}
		re.clearGroups()
		outcome, limit := failed, re.steps+patience
		if re.hasLoops {
			// Which paths are tried depends on where they must end: see turnStarts.
			ends := re.ends(span{0, len(re.code), start, end})
			for i := len(ends) - 1; i >= 0 && outcome == failed; i-- {
				outcome = re.backtrack(start, ends[i], exactEnd, limit)
			}
		} else {
			outcome = re.backtrack(start, end, longestEnd, limit)
		}
		if outcome == gaveUp {
			re.clearGroups()
			outcome = re.backtrack(start, end, longestEndOnce, re.stepLimit()+1)
		}
		if outcome == matched {
			return true
		}
		if re.endsSearch(start) {
			break
		}
		from = start + 1
	}
	return false
}
