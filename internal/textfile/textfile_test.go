package textfile

import "testing"

func TestDecodeAndEncode(t *testing.T) {
	for data, want := range map[string]Encoding{
		"a𝛑\r\n":             Plain,
		"\xef\xbb\xbfa𝛑\r\n": UTF8BOM,
		"\xff\xfea\x00\x35\xd8\xd1\xde\r\x00\n\x00": UTF16LE,
		"\xfe\xff\x00a\xd8\x35\xde\xd1\x00\r\x00\n": UTF16BE,
	} {
		text, encoding := Decode([]byte(data))
		if string(text) != "a𝛑\r\n" || encoding != want || IsBinary(text) || (encoding.Note() == "") != (want == Plain) {
			t.Errorf("%q: got %q, encoding %d", data, text, encoding)
		}
		if back := Encode(text, encoding); string(back) != data {
			t.Errorf("%q came back as %q", data, back)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	for data, want := range map[string]string{
		"\xff\xfe\x35\xd8a\x00": "\ufffda", // half a surrogate pair
		"\xff\xfea\x00b":        "a\ufffd", // half a unit
		"\xffa\xe9":             "\xffa\xe9",
	} {
		if text, _ := Decode([]byte(data)); string(text) != want {
			t.Errorf("%q: got %q, want %q", data, text, want)
		}
	}
	if !IsBinary([]byte("\x7fELF\x02\x01\x01\x00")) {
		t.Error("an object file passed for text")
	}
}
