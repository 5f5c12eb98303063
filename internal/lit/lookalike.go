package lit

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wavecheck/wavecheck/internal/testcase"
	"github.com/wavecheck/wavecheck/isa"
)

// Lookalike is a character that mail and web pages put in the place of a plain one.
type Lookalike struct {
	Range isa.Range
	// Name is such as "a non-breaking space (U+00A0)", and Plain is what it stands for.
	Name, Plain string
}

// Lookalikes yields those in the test's statements, checks and RUN lines. Prose may have them.
func (t *Test) Lookalikes() iter.Seq[Lookalike] {
	return func(yield func(Lookalike) bool) {
		for n, text := range t.Lines.All() {
			if !strings.ContainsAny(text, "\u00a0‘’“”") {
				continue
			}
			line := testcase.Read(strings.ReplaceAll(text, "\u00a0", "  ")) // as long, so that offsets hold
			if _, keyword := Keyword(text); keyword < 0 && !line.LooksLikeCheck() {
				text = text[:line.CommentAt]
			}
			for at, r := range text {
				found := Lookalike{Name: "a curly quote (U+" + strings.ToUpper(strconv.FormatInt(int64(r), 16)) + ")"}
				switch r {
				case '\u00a0':
					found.Name, found.Plain = "a non-breaking space (U+00A0)", " "
				case '‘', '’':
					found.Plain = "'"
				case '“', '”':
					found.Plain = `"`
				default:
					continue
				}
				start := t.Lines.Range(n).Start + at
				if found.Range = (isa.Range{Start: start, End: start + utf8.RuneLen(r)}); !yield(found) {
					return
				}
			}
		}
	}
}

// Hint returns a clause that names the test's first lookalike, to end the reason for a failure, or "".
func (t *Test) Hint() string {
	for found := range t.Lookalikes() {
		return "; line " + strconv.Itoa(t.Lines.At(found.Range.Start)) + " has " + found.Name
	}
	return ""
}
