package main

import (
	"bytes"
	"testing"
)

func TestMergeDataSegments(t *testing.T) {
	const header, other = "\x00asm\x01\x00\x00\x00", "\x05\x03\x01\x00\x01"
	module := header + other + "\x0b\x0e\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab"
	want := header + other + "\x0b\x0c\x01" + "\x00\x41\x00\x0b\x06\x00ab\x00\x00c"
	if got, err := mergeDataSegments([]byte(module)); err != nil || !bytes.Equal(got, []byte(want)) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	passive := header + "\x0b\x04\x01" + "\x01\x01c"
	for _, bad := range []string{module[:len(module)-1], passive, "\x00asm"} {
		if _, err := mergeDataSegments([]byte(bad)); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
