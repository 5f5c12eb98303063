package main

import (
	"os"
	"strings"

	"github.com/wavecheck/wavecheck/internal/tool"
)

// nativeEnv connects a command to the operating system.
func nativeEnv() *tool.Env {
	return &tool.Env{
		Stdin:     os.Stdin,
		Stdout:    os.Stdout,
		Stderr:    os.Stderr,
		ReadFile:  os.ReadFile,
		WriteFile: func(name string, data []byte) error { return os.WriteFile(name, data, 0o666) },
		Getenv:    os.Getenv,
		Color:     isTerminal(os.Stderr) && showsColor(os.Getenv("TERM")),
	}
}

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// showsColor knows the same terminal types as LLVM.
func showsColor(term string) bool {
	for _, family := range []string{"screen", "xterm", "vt100", "rxvt"} {
		if strings.HasPrefix(term, family) {
			return true
		}
	}
	return term == "ansi" || term == "cygwin" || term == "linux" || strings.HasSuffix(term, "color")
}
