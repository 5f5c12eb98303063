package filecheck

import (
	"errors"
	"sort"
	"strings"

	"github.com/wavecheck/wavecheck/internal/diag"
	"github.com/wavecheck/wavecheck/internal/textfile"
)

// maxFileSize keeps offsets within 32 bits, and a run within 2 GB of memory.
const maxFileSize = 256 << 20

// source is a text in the form that FileCheck matches and prints: CRLF is one newline and,
// unless whitespace is strict, a run of blanks is one space.
type source struct {
	diag.Source
	role Source

	raw     []byte
	markLen int // of a UTF-8 byte order mark before raw
	strict  bool
	shifts  []shift // made when first needed
}

// shift says that from offset on, places in the raw text lie further by so much.
type shift struct{ offset, by int32 }

func newSource(role Source, name string, data []byte, strict bool) (*source, error) {
	if len(data) > maxFileSize {
		return nil, errors.New("error: '" + name + "' is larger than the limit of 256 MB")
	}
	raw, encoding := textfile.Decode(data)
	s := &source{role: role, raw: raw, strict: strict}
	if encoding == textfile.UTF8BOM {
		s.markLen = len(textfile.BOM)
	}
	var text strings.Builder
	text.Grow(len(raw))
	copied := 0
	s.eachSqueeze(func(start, end int, to byte) {
		text.Write(raw[copied:start])
		text.WriteByte(to)
		copied = end
	})
	text.Write(raw[copied:])
	s.Name, s.Text = name, text.String()
	return s, nil
}

// optionSource holds the text of flags, so that messages can point into it.
func optionSource(name, text string) *source {
	return &source{Source: diag.Source{Name: name, Text: text}, role: InOptions}
}

// eachSqueeze calls visit for each raw[start:end] that becomes a single, other byte.
func (s *source) eachSqueeze(visit func(start, end int, to byte)) {
	raw := s.raw
	for i := 0; i < len(raw); i++ {
		c := raw[i]
		if c > ' ' || i+1 < len(raw) && c != '\t' && raw[i+1] > ' ' {
			continue
		}
		end := i + 1
		switch {
		case c == '\r' && end < len(raw) && raw[end] == '\n':
			visit(i, end+1, '\n')
			i++
		case isBlank(c) && !s.strict:
			for end < len(raw) && isBlank(raw[end]) {
				end++
			}
			if c == '\t' || end > i+1 {
				visit(i, end, ' ')
			}
			i = end - 1
		}
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// original turns offsets in s.Text into a Range in the file as it was given.
func (s *source) original(start, end int) Range {
	if s.role == InOptions {
		return Range{}
	}
	if s.shifts == nil {
		s.shifts = []shift{{}}
		dropped := 0
		s.eachSqueeze(func(start, end int, _ byte) {
			if end-start > 1 {
				dropped += end - start - 1
				s.shifts = append(s.shifts, shift{int32(end - dropped), int32(dropped)})
			}
		})
	}
	place := func(offset int) int {
		next := sort.Search(len(s.shifts), func(i int) bool { return int(s.shifts[i].offset) > offset })
		return s.markLen + offset + int(s.shifts[next-1].by)
	}
	return Range{place(start), place(end)}
}

// lowerASCII folds case without moving any byte.
func lowerASCII(text string) string {
	var lower strings.Builder
	lower.Grow(len(text))
	for _, c := range []byte(text) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower.WriteByte(c)
	}
	return lower.String()
}
