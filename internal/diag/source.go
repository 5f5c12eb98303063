// Package diag locates and prints messages about a text in LLVM's format:
// "file:line:col: error: message", the source line, and a caret under the place.
package diag

import (
	"sort"
	"strings"
)

// Source is a named text. Its line index is built when first needed, so a text
// without messages costs nothing. The zero Source with Name and Text set is ready.
type Source struct {
	Name string
	Text string

	indexed   bool
	lineFeeds []int32
	returns   []int32
	echoed    int // bytes of long lines printed so far
}

// NewSource returns a Source for text.
func NewSource(name, text string) *Source { return &Source{Name: name, Text: text} }

func (s *Source) index() {
	if !s.indexed {
		s.indexed = true
		s.lineFeeds = offsetsOf(s.Text, "\n")
		s.returns = offsetsOf(s.Text, "\r")
	}
}

func offsetsOf(text, char string) []int32 {
	offsets := make([]int32, strings.Count(text, char))
	from := 0
	for i := range offsets {
		from += strings.IndexByte(text[from:], char[0])
		offsets[i] = int32(from)
		from++
	}
	return offsets
}

// countBefore returns how many of the sorted offsets are less than offset.
func countBefore(offsets []int32, offset int) int {
	return sort.Search(len(offsets), func(i int) bool { return int(offsets[i]) >= offset })
}

// Line returns the number, from 1, of the line that holds offset.
func (s *Source) Line(offset int) int {
	s.index()
	return countBefore(s.lineFeeds, offset) + 1
}

// LineBounds returns the offsets of the line that holds offset, without its end.
// As in LLVM, a carriage return bounds a line but does not count as one.
func (s *Source) LineBounds(offset int) (start, end int) {
	s.index()
	end = len(s.Text)
	for _, breaks := range [...][]int32{s.lineFeeds, s.returns} {
		i := countBefore(breaks, offset)
		if i > 0 {
			start = max(start, int(breaks[i-1])+1)
		}
		if i < len(breaks) {
			end = min(end, int(breaks[i]))
		}
	}
	return start, end
}

// Position returns the line and the column in bytes of offset, both from 1.
func (s *Source) Position(offset int) (line, column int) {
	start, _ := s.LineBounds(offset)
	return s.Line(offset), offset - start + 1
}
