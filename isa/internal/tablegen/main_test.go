package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestGeneratedCodeIsUpToDate(t *testing.T) {
	files, err := generate(os.DirFS("../../data"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
			t.Errorf("isa/internal/%s does not match isa/data: run `go run ./build tables`", name)
		}
	}
}

const (
	gpuFile      = "gpus.txt"
	registerFile = "registers.txt"
	wordFile     = "notations/core.txt"
	rowFile      = "one/rows.txt"
)

// smallTables returns sound tables, with more text at the end of one file.
func smallTables(file, more string) fstest.MapFS {
	texts := map[string]string{
		gpuFile:      "features fast\nfamily one fast\ngpu gfx1 1.0.0 fast\n",
		registerFile: "register m0 124 1\nclass Scalar 1 sgpr m0\n",
		wordFile:     "notation bit\nrole op\nflag optional comma\nmodifier clamp bit\n",
		rowFile:      "format F 32 op:7-0 dst:15-8 clamp:16\nform f F\nshape s\n  f dst:Scalar clamp\n0x01 mov s\n",
	}
	texts[file] += more
	tables := fstest.MapFS{}
	for name, text := range texts {
		tables[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tables
}

func TestFaultsHaveAPlaceAndACause(t *testing.T) {
	if _, err := generate(smallTables(rowFile, "")); err != nil {
		t.Fatalf("the sound tables: %v", err)
	}
	withLine := func(line string) string { return "shape t\n  " + line + "\n2 add t" }
	for _, c := range []struct{ file, more, want string }{
		{gpuFile, "cpu x", `4: unknown keyword "cpu"`},
		{gpuFile, "gpu gfx2 2.0 fast", "4: expected a version such as 9.0.6"},
		{gpuFile, "gpu gfx2 2.0.0 slow", `4: unknown feature "slow"`},
		{gpuFile, "gpu gfx2", "4: expected at least 4 words"},
		{registerFile, "register vcc ten 2", `3: "ten" is not a number`},
		{registerFile, "register vcc 106 2 wide", `3: unknown attribute "wide"`},
		{registerFile, "class Mask 2 vcc", `3: unknown member "vcc"`},
		{wordFile, "modifier clamp int", "5: modifier clamp is already bit"},
		{rowFile, "format G 32 a:3-0 b:4-3", "6: bit 3 of b is taken or outside the format"},
		{rowFile, "format G 32 a:32", "6: bit 32 of a is taken or outside the format"},
		{rowFile, "format G 64 like H", `6: unknown format "H"`},
		{rowFile, "shape s", "6: shape s is declared twice"},
		{rowFile, "2 add t", `6: unknown shape "t"`},
		{rowFile, "0x100 add s", "6: opcode 0x100 does not fit format F"},
		{rowFile, "2 add s odd", `6: unknown trait "odd"`},
		{rowFile, "2 add s needs=!slow", `6: unknown feature "slow"`},
		{rowFile, "2 add s variant=e128", `6: unknown variant "e128"`},
		{rowFile, withLine("g dst:Scalar"), `7: unknown form "g"`},
		{rowFile, withLine("f dst:Vector"), `7: unknown register class or notation "Vector"`},
		{rowFile, withLine("f dst:Scalar.big"), `7: unknown flag "big"`},
		{rowFile, withLine("f src:Scalar"), `7: format F has no field "src"`},
		{rowFile, withLine("f dst:Scalar@dst[8]"), "7: the field has no bits 8"},
		{rowFile, withLine("f dst:Scalar glc"), `7: unknown modifier "glc"`},
	} {
		_, err := generate(smallTables(c.file, c.more))
		if want := "isa/data/" + c.file + ":" + c.want; err == nil || err.Error() != want {
			t.Errorf("%q:\n got %v\nwant %s", c.more, err, want)
		}
	}
}
