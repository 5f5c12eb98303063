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
	// signposts, made when first needed, let an offset be traced back from close by.
	signposts []signpost
}

// signpost pairs an offset in Text with its offset in the raw text. Each squeezed run
// ends at a signpost, or within signpostSpacing raw bytes after one.
type signpost struct{ offset, raw int32 }

const signpostSpacing = 64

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
	s.eachSqueeze(0, len(raw), func(start, end int, to byte) {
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

// eachSqueeze calls visit for each run raw[start:end], within raw[from:limit], that
// becomes a single, other byte.
func (s *source) eachSqueeze(from, limit int, visit func(start, end int, to byte)) {
	raw := s.raw[:limit]
	for i := from; i < len(raw); i++ {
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
	return Range{s.markLen + s.rawOffset(start), s.markLen + s.rawOffset(end)}
}

func (s *source) rawOffset(offset int) int {
	if len(s.Text) == len(s.raw) {
		return offset
	}
	if s.signposts == nil {
		s.placeSignposts()
	}
	next := sort.Search(len(s.signposts), func(i int) bool { return int(s.signposts[i].offset) > offset })
	post := s.signposts[next-1]
	raw := int(post.raw) + offset - int(post.offset)
	s.eachSqueeze(int(post.raw), min(int(post.raw)+signpostSpacing, len(s.raw)), func(start, end int, _ byte) {
		if start < raw {
			raw += end - start - 1
		}
	})
	return raw
}

func (s *source) placeSignposts() {
	s.signposts = make([]signpost, 1, len(s.raw)/signpostSpacing+1)
	last, dropped := 0, 0
	s.eachSqueeze(0, len(s.raw), func(start, end int, _ byte) {
		if dropped += end - start - 1; end > last+signpostSpacing {
			s.signposts, last = append(s.signposts, signpost{int32(end - dropped), int32(end)}), end
		}
	})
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
