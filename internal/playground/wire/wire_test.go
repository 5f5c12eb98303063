package wire

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzString(f *testing.F) {
	for _, seed := range []string{"", "plain", "\"\\/\b\f\n\r\t\x00\x1f", "é波🌊\u2028<", `\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// As JSON, any text may be refused, but must not crash the reader.
		_ = NewReader(text).String()
		if !utf8.ValidString(text) {
			return
		}
		var w Writer
		var back string
		w.String(text)
		if err := json.Unmarshal(w.Bytes(), &back); err != nil || back != text {
			t.Errorf("wrote %q as %s", text, w.Bytes())
		}
		quoted, _ := json.Marshal(text)
		if r := NewReader(string(quoted)); r.String() != text || !r.Valid() {
			t.Errorf("misread %s", quoted)
		}
	})
}

func TestLoneSurrogate(t *testing.T) {
	if got := NewReader(`"a\ud83cb"`).String(); got != "a\ufffdb" {
		t.Errorf("got %q", got)
	}
}
