// Command noderun optimizes a Go program's wasm module as the site's build does, and runs it under Node.
// It is made for `go test -exec`: its arguments are Go's wasm_exec_node.js, the module, and the module's own.
package main

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/wavecheck/wavecheck/build/internal/wasmopt"
)

func main() {
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "noderun:", err)
		os.Exit(1)
	}
}

func run(runner, file string, args []string) error {
	module, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if module, err = wasmopt.Optimize(module, true); err != nil {
		return err
	}
	file += ".optimized"
	if err := os.WriteFile(file, module, 0o644); err != nil {
		return err
	}
	node := exec.Command("node", append([]string{"--stack-size=8192", runner, file}, args...)...)
	// Go's runner has 8 KB for the arguments and the environment together.
	node.Env = []string{"PATH=" + os.Getenv("PATH")}
	node.Stdout, node.Stderr = os.Stdout, os.Stderr
	return node.Run()
}
