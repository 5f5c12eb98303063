package wasmopt

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func outputOf(t *testing.T, env []string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env = env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", words, err, out)
	}
	return strings.TrimSpace(string(out))
}

// The engine's own tests run optimized too, under `go run ./build test wasm`.
func TestOptimizedProgramAgreesWithNative(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("needs Node")
	}
	file := filepath.Join(t.TempDir(), "exercise.wasm")
	outputOf(t, append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "build", "-o", file, "./testdata/exercise")
	plain, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	optimized, err := Optimize(plain, false)
	if err == nil {
		err = os.WriteFile(file, optimized, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	runner := filepath.Join(outputOf(t, nil, "go", "env", "GOROOT"), "lib", "wasm", "wasm_exec_node.js")
	got := outputOf(t, []string{"PATH=" + os.Getenv("PATH")}, "node", runner, file)
	if want := outputOf(t, nil, "go", "run", "./testdata/exercise"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	size := func(wasm []byte, section int) int {
		m, err := readModule(wasm)
		if err != nil {
			t.Fatal(err)
		}
		return len(m.section(section).body)
	}
	for _, section := range []int{codeSection, dataSection} {
		if before, after := size(plain, section), size(optimized, section); strings.HasPrefix(runtime.Version(), Release) && after > before*4/5 {
			t.Errorf("section %d went from %d bytes to %d", section, before, after)
		}
	}
	other, err := Optimize(bytes.ReplaceAll(plain, []byte(Release), []byte("go1.99")), false)
	if err != nil || size(other, codeSection) != size(plain, codeSection) {
		t.Errorf("the code of another release was changed: %v", err)
	}
	if _, err := Optimize(plain[:len(plain)/2], false); err == nil {
		t.Error("half a module was accepted")
	}
}

func TestMemorySegments(t *testing.T) {
	const section = "\x03" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab" + "\x00\x41\x80\x04\x0b\x01d"
	const want = "\x02" + "\x00\x41\x01\x0b\x05ab\x00\x00c" + "\x00\x41\x80\x04\x0b\x01d"
	if got := string(encodeMemory(readMemory([]byte(section)))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	const passive = "\x01" + "\x01\x01c"
	for _, bad := range []string{section[:len(section)-1], passive} {
		if readMemory([]byte(bad)) != nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestCompact(t *testing.T) {
	table, offsets := []byte("aaaaabbbccccdd"), []byte{8, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 12, 0, 0, 0, 8, 0, 0, 0, 99, 0, 0, 0}
	var references []reference
	for i, keep := range []bool{true, false, true, true, false, true} {
		references = append(references, reference{offsets[4*i:], keep})
	}
	compact(table, references, 99, 4)
	if want := "bbb\x00ccccdd\x00\x00\x00\x00"; string(table) != want {
		t.Errorf("the table is %q, want %q", table, want)
	}
	if want := []byte{4, 0, 0, 0, 99, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 99, 0, 0, 0, 99, 0, 0, 0}; !bytes.Equal(offsets, want) {
		t.Errorf("the offsets are %v, want %v", offsets, want)
	}
}
