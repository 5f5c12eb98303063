package filecheck

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Each byte of the squeezed text must trace back to exactly the bytes that made it.
func TestOriginalOffsets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", " ", "\t", "\r", "\n", "\r\n", strings.Repeat(" ", 100), strings.Repeat("b", 100)}
	for range 200 {
		raw := ""
		for range random.IntN(100) {
			raw += pieces[random.IntN(len(pieces)-random.IntN(3))]
		}
		s, _ := newSource(InInput, "", []byte(raw), false)
		for i, c := range []byte(s.Text) {
			from := cut(raw, s.original(i, i+1))
			if from != string(c) && (c != '\n' || from != "\r\n") && (c != ' ' || from == "" || strings.Trim(from, " \t") != "") {
				t.Fatalf("byte %d of %q came from %q", i, s.Text, from)
			}
		}
		if all := s.original(0, len(s.Text)); all != (Range{0, len(raw)}) || strings.Contains(s.Text, "  ") {
			t.Fatalf("%q became %q, from %v", raw, s.Text, all)
		}
	}
}
