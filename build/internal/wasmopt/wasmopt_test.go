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

	codeSize := func(wasm []byte) int {
		m, err := readModule(wasm)
		if err != nil {
			t.Fatal(err)
		}
		return len(m.section(codeSection).body)
	}
	if strings.HasPrefix(runtime.Version(), Release) && codeSize(optimized) > codeSize(plain)*4/5 {
		t.Errorf("the code went from %d bytes to %d", codeSize(plain), codeSize(optimized))
	}
	other, err := Optimize(bytes.ReplaceAll(plain, []byte(Release), []byte("go1.99")), false)
	if err != nil || codeSize(other) != codeSize(plain) {
		t.Errorf("the code of another release was changed: %v", err)
	}
	if _, err := Optimize(plain[:len(plain)/2], false); err == nil {
		t.Error("half a module was accepted")
	}
}

func TestOneSegment(t *testing.T) {
	const section = "\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab"
	if got, want := string(oneSegment([]byte(section))), "\x01"+"\x00\x41\x00\x0b\x06\x00ab\x00\x00c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	const passive = "\x01" + "\x01\x01c"
	for _, bad := range []string{section[:len(section)-1], passive} {
		if oneSegment([]byte(bad)) != nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
