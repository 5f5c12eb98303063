package main

import (
	"github.com/wavecheck/wavecheck/internal/filecheckcmd"
	"github.com/wavecheck/wavecheck/internal/mccmd"
	"github.com/wavecheck/wavecheck/internal/tool"
)

// command is one subcommand.
type command struct {
	name    string
	summary string
	main    tool.Main
	// standsInFor is the LLVM tool that it replaces, if any.
	standsInFor string
}

// commands lists the subcommands in the order of --help.
var commands = []command{
	{"mc", "assemble or disassemble AMDGPU code, as llvm-mc does", mccmd.Main, "llvm-mc"},
	{"filecheck", "check text against CHECK lines, as FileCheck does", filecheckcmd.Main, "FileCheck"},
}
