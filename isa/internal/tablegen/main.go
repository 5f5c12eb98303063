// Command tablegen compiles the text tables in isa/data into Go. Run it from the module's root.
package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	if err := run("isa"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(root string) error {
	files, err := generate(os.DirFS(filepath.Join(root, "data")))
	if err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, "internal", name), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the text of each generated file, by its path under isa/internal.
func generate(data fs.FS) (files map[string][]byte, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case tableError:
			err = problem
		default:
			panic(problem)
		}
	}()
	m := &model{data: data}
	m.loadGPUs()
	m.loadRegisters()
	m.loadNotations()
	m.loadInstructions()
	arrays := m.emitArrays() // first, because it finds the roles
	return map[string][]byte{
		"target/gpus_gen.go":  m.emitGPUs(),
		"table/arrays_gen.go": arrays,
		"table/words_gen.go":  m.emitWords(),
	}, nil
}
