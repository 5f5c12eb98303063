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

// site/src/engine/wire.ts reads these.
func TestWriter(t *testing.T) {
	var w Writer
	for _, number := range []int{0, -1, 63, 64, -65, 1 << 40} {
		w.Int(number)
	}
	w.Bool(true)
	w.String("é")
	w.String("")
	const numbers = "\x00\x01\x7e\x80\x01\x81\x01\x80\x80\x80\x80\x80\x40" + "\x02" + "\x04\x00"
	if string(w.Numbers) != numbers || string(w.Text) != "é" {
		t.Errorf("wrote %q and %q", w.Numbers, w.Text)
	}
}
