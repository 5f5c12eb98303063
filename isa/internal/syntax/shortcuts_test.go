package syntax

import (
	"math/rand/v2"
	"testing"
)

// A list that PeekList reads must be what the tokens say, and SkipList must end where they do.
func TestListsAgreeWithTokens(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"0", "1", "7", "12", "010", "999", "1000", "65537", "0x1", "1b", "1.", " ", "", "-", "]"}
	read := 0
	for range 20_000 {
		text := "["
		for range random.IntN(10) {
			text += pieces[random.IntN(1+random.IntN(len(pieces)))] + ","
		}
		text += pieces[random.IntN(len(pieces))] + []string{"]", "] glc", "].l", "],", ":1]", ""}[random.IntN(6)]
		short, long := New(text), New(text)
		if random.IntN(2) == 0 && short.NextKind() != long.Peek(1).Kind {
			t.Fatalf("%q: NextKind is %v", text, short.NextKind())
		}
		list := short.PeekList(',')
		if list.Count == 0 {
			continue
		}
		read++
		for i, number := range list.Numbers[:list.Count] {
			if !long.Accept([]Kind{LBrac, Comma}[min(i, 1)]) || long.Tok.Int != int64(number) || !long.Accept(Integer) {
				t.Fatalf("%q was read as %v", text, list)
			}
		}
		if short.SkipList(&list); !long.Accept(RBrac) || short.Tok != long.Tok || short.PrevEnd() != long.PrevEnd() {
			t.Fatalf("%q: after the list comes %v, not %v", text, short.Tok, long.Tok)
		}
	}
	if read < 1000 {
		t.Errorf("only %d lists took the short way", read)
	}
}
