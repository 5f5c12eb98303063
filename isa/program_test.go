package isa_test

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/hex"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wavecheck/wavecheck/isa"
)

var llvmTools = flag.String("llvm-tools", "", "directory of LLVM 22's tools: record the programs' answers again, and compile kernels")

const hsaTriple = "amdgcn-amd-amdhsa"

func targetFor(t testing.TB, gpu string) *isa.Target {
	t.Helper()
	target, err := isa.NewTarget(gpu, "")
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func readTestdata(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func runLLVMTool(t *testing.T, input []byte, tool string, args ...string) []byte {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // llvm-mc can hang on misaligned code
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(*llvmTools, tool), args...)
	var log bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &log
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, log.Bytes())
	}
	return output
}

// askLLVM returns llvm-mc's listing of source, and the .text section of its object file.
func askLLVM(t *testing.T, gpu string, source []byte) (listing, text []byte) {
	t.Helper()
	flags := []string{"-triple=" + hsaTriple, "-mcpu=" + gpu, "-show-encoding"}
	object, err := elf.NewFile(bytes.NewReader(runLLVMTool(t, source, "llvm-mc", append(flags, "-filetype=obj")...)))
	if err == nil {
		text, err = object.Section(".text").Data()
	}
	if err != nil {
		t.Fatal(err)
	}
	return runLLVMTool(t, source, "llvm-mc", flags...), text
}

func checkProgram(t *testing.T, gpu string, source, listing, text []byte) {
	t.Helper()
	result := targetFor(t, gpu).Assemble(source, isa.Options{Triple: hsaTriple, ShowEncoding: true})
	if result.Failed {
		t.Fatalf("%.1000s", result.Log)
	}
	got, want := strings.Split(string(result.Listing), "\n"), strings.Split(string(listing), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d of the listing:\n got %s\nwant %s", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) || result.CodeSize != len(text) {
		t.Fatalf("%d lines and %d bytes of code, want %d and %d", len(got), result.CodeSize, len(want), len(text))
	}
	for _, in := range result.Instructions {
		if want := text[in.Offset:][:len(in.Bytes)]; !bytes.Equal(in.Bytes, want) {
			t.Errorf("%s at %#x: got % x, want % x", in.Text, in.Offset, in.Bytes, want)
		}
	}
}

func TestProgramsMatchRecordedObjects(t *testing.T) {
	for _, name := range []string{"reduce", "layout"} {
		t.Run(name, func(t *testing.T) {
			source := readTestdata(t, name+".s")
			if *llvmTools != "" {
				listing, text := askLLVM(t, "gfx1100", source)
				for suffix, data := range map[string][]byte{".listing": listing, ".text": []byte(hex.EncodeToString(text) + "\n")} {
					if err := os.WriteFile(filepath.Join("testdata", name+suffix), data, 0o666); err != nil {
						t.Fatal(err)
					}
				}
			}
			text, err := hex.DecodeString(strings.TrimSpace(string(readTestdata(t, name+".text"))))
			if err != nil {
				t.Fatal(err)
			}
			checkProgram(t, "gfx1100", source, readTestdata(t, name+".listing"), text)
		})
	}
}

func TestCompiledKernels(t *testing.T) {
	if *llvmTools == "" {
		t.Skip("needs -llvm-tools")
	}
	for gpu := range strings.FieldsSeq("gfx700 gfx803 gfx900 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1200 gfx1250") {
		for _, flags := range []string{"-O2", "-O2 -g", "-O0 -g"} {
			t.Run(gpu+flags, func(t *testing.T) {
				source := runLLVMTool(t, readTestdata(t, "kernels.cl"), "clang",
					strings.Fields("-x cl -cl-std=CL2.0 -nogpulib -S -o - - --target="+hsaTriple+" -mcpu="+gpu+" "+flags)...)
				listing, text := askLLVM(t, gpu, source)
				checkProgram(t, gpu, source, listing, text)
			})
		}
	}
}

func TestUnresolvedInstructions(t *testing.T) {
	var got []string
	for _, in := range targetFor(t, "gfx1100").Assemble(readTestdata(t, "layout.s"), isa.Options{}).Instructions {
		if in.Unresolved {
			got = append(got, in.Text)
		}
	}
	want := []string{
		"s_mov_b32 s0, later_constant", "s_add_u32 s0, s0, forward@rel32@lo+4", "s_branch exported", "s_mov_b32 s0, table",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOffsetAfterUnknownSize(t *testing.T) {
	result := targetFor(t, "gfx1100").Assemble([]byte("top: s_endpgm\n.space later\nagain: s_branch top\ns_branch again\nlater = 4\n"), isa.Options{})
	across, near := result.Instructions[1], result.Instructions[2]
	if across.Offset != -1 || !across.Unresolved || near.Unresolved || near.Bytes[0] != 0xfe {
		t.Errorf("got %+v and %+v", across, near)
	}
}

func TestRangesLeadBackToTheSource(t *testing.T) {
	const source = `.print "first"
.macro twice op
  \op s0, s1
  \op s0, bad syntax
.endm
label: s_mov_b32 s0, s1 ; comment
  twice s_not_b32
.include "more.inc"
.include "absent.inc"
.long 1, 0x
`
	result := targetFor(t, "gfx1100").Assemble([]byte(source), isa.Options{ReadFile: func(name string) ([]byte, error) {
		if name != "more.inc" {
			return nil, os.ErrNotExist
		}
		return []byte("\xef\xbb\xbfs_mov_b32 s2, s3"), nil
	}})
	var got []string
	for _, in := range result.Instructions {
		from := source[in.Source.Start:in.Source.End]
		if got = append(got, from); in.Expanded == (from == in.Text) {
			t.Errorf("%s: Expanded is %v", in.Text, in.Expanded)
		}
		if line := string(result.Listing[in.Listing.Start:in.Listing.End]); line != "\t"+in.Text {
			t.Errorf("%s: its line of the listing is %q", in.Text, line)
		}
	}
	for _, d := range result.Diagnostics {
		got = append(got, source[d.Range.Start:d.Range.End])
	}
	want := []string{
		"s_mov_b32 s0, s1", "twice s_not_b32", `.include "more.inc"`, // instructions
		"twice s_not_b32", `"absent.inc"`, "0x", // diagnostics
		"absent.inc",
	}
	if got = append(got, result.MissingIncludes...); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestDisassembledRanges(t *testing.T) {
	const text = "0xff 0xff 0xff 0xff, 0x01,0x00 # split\n0x80,0xbe"
	result := targetFor(t, "gfx900").Disassemble([]byte(text), isa.Options{})
	in, warning := result.Instructions[0], result.Diagnostics[0]
	if got := text[in.Source.Start:in.Source.End]; got != "0x01,0x00 # split\n0x80,0xbe" || in.Offset != 4 || result.CodeSize != 8 {
		t.Errorf("the instruction is %q at %d of %d bytes", got, in.Offset, result.CodeSize)
	}
	if got := text[warning.Range.Start:warning.Range.End]; got != "0xff 0xff 0xff 0xff" || warning.Severity != isa.Warning {
		t.Errorf("the warning is %+v, on %q", warning, got)
	}
}
