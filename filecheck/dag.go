package filecheck

import (
	"slices"
	"sort"
)

// checkUnordered runs the NOTs and DAGs that stand before an ordered check, and moves rest
// past the DAGs. Each run of DAGs is a group, which ends the range of the NOTs before it.
func (r *run) checkUnordered(checks []check, rest *span) bool {
	if !r.implicitWait {
		for i := range r.implicit {
			r.nots = append(r.nots, &r.implicit[i])
		}
		r.implicitWait = true
	}
	for i := 0; i < len(checks); {
		if checks[i].kind == Not {
			r.nots = append(r.nots, &checks[i])
			i++
			continue
		}
		var group dagGroup
		r.adrift = false
		for ; i < len(checks) && checks[i].kind == DAG; i++ {
			if !r.matchDAG(&checks[i], &group, *rest) {
				if r.adrift = true; !r.goesOn() {
					return false
				}
			}
		}
		if !group.hasMatch {
			continue
		}
		if !r.checkNots(span{rest.start, group.hull.start}) && !r.goesOn() {
			return false
		}
		rest.start = group.hull.end
	}
	return true
}

// dagGroup is the state of one run of DAGs.
type dagGroup struct {
	hasMatch bool
	hull     span
	taken    spanSet
	// resume holds, for a pattern that was sought before, a place that its search is sure
	// to come to again. It keeps many DAGs with one pattern from being quadratic.
	resume map[soughtKey]int
}

type soughtKey struct {
	text    string
	isRegex bool
}

// matchDAG finds the first match of c that overlaps none of the group's.
func (r *run) matchDAG(c *check, group *dagGroup, within span) bool {
	mayResume := r.verbosity() < 2 && (c.pattern == nil || !c.pattern.feedsItself)
	for from := within.start; ; {
		a := r.match(c, span{from, within.end})
		var earlier span
		overlaps := false
		if a.found && !r.options.AllowDeprecatedDAGOverlap {
			earlier, overlaps = group.taken.add(a.match)
		}
		if !overlaps {
			if r.report(&a); a.found {
				group.include(a.match)
			}
			r.recordSearch(c, within)
			return a.found
		}
		r.reportDiscarded(&a, earlier)
		// A match that lies inside an earlier one is discarded the same way ever after.
		mayResume = mayResume && earlier.start <= a.match.start && a.match.start < a.match.end && a.match.end <= earlier.end
		next := earlier.end
		if mayResume {
			if group.resume == nil {
				group.resume = map[soughtKey]int{}
			}
			key := soughtKey{a.sought, c.pattern != nil}
			known := max(group.resume[key], from)
			group.resume[key], next = known, max(next, known)
		}
		from = next
	}
}

func (g *dagGroup) include(match span) {
	if !g.hasMatch {
		g.hasMatch, g.hull = true, match
	}
	g.hull = span{min(g.hull.start, match.start), max(g.hull.end, match.end)}
}

// spanSet holds disjoint spans in order, in chunks so that insertion stays cheap.
type spanSet struct{ chunks [][]span }

// add inserts s, unless it overlaps a span; then it returns the first such.
func (set *spanSet) add(s span) (earlier span, overlaps bool) {
	const maxChunk = 256
	if set.chunks == nil {
		set.chunks = [][]span{{s}}
		return span{}, false
	}
	n := sort.Search(len(set.chunks)-1, func(i int) bool { return set.chunks[i][len(set.chunks[i])-1].end > s.start })
	chunk := set.chunks[n]
	at := sort.Search(len(chunk), func(i int) bool { return chunk[i].end > s.start })
	if at < len(chunk) && chunk[at].start < s.end {
		return chunk[at], true
	}
	chunk = slices.Insert(chunk, at, s)
	if set.chunks[n] = chunk; len(chunk) == maxChunk {
		set.chunks[n] = chunk[:maxChunk/2]
		set.chunks = slices.Insert(set.chunks, n+1, slices.Clone(chunk[maxChunk/2:]))
	}
	return span{}, false
}
