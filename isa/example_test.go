package isa_test

import (
	"fmt"
	"log"

	"github.com/wavecheck/wavecheck/isa"
)

func ExampleTarget_Assemble() {
	target, err := isa.NewTarget("gfx1100", "")
	if err != nil {
		log.Fatal(err)
	}
	result := target.Assemble([]byte(`
again:
	s_sub_u32 s0, s0, 1
	s_cbranch_scc0 again
	s_endpgm
`), isa.Options{})
	for _, in := range result.Instructions {
		fmt.Printf("%d: % x  %s\n", in.Offset, in.Bytes, in.Text)
	}
	// Output:
	// 0: 00 81 80 80  s_sub_u32 s0, s0, 1
	// 4: fe ff a1 bf  s_cbranch_scc0 again
	// 8: 00 00 b0 bf  s_endpgm
}

func ExampleTarget_Assemble_errors() {
	target, _ := isa.NewTarget("gfx942", "")
	source := "s_mov_b64 s[1:2], 0"
	result := target.Assemble([]byte(source), isa.Options{Name: "kernel.s"})
	fmt.Println(result.Failed, result.Diagnostics[0].Range.Start)
	fmt.Printf("%s", result.Log)
	// Output:
	// true 10
	// kernel.s:1:11: error: invalid register alignment
	// s_mov_b64 s[1:2], 0
	//           ^
}

func ExampleTarget_Disassemble() {
	target, _ := isa.NewTarget("gfx1200", "+wavefrontsize64")
	result := target.Disassemble([]byte("c101febe 0000b0bf"), isa.Options{Hex: true})
	for _, in := range result.Instructions {
		fmt.Println(in.Text)
	}
	// Output:
	// s_mov_b64 exec, -1
	// s_endpgm
}

func ExampleNewTarget() {
	target, _ := isa.NewTarget("fiji", "")
	fmt.Println(target.GPU().Name, target.Wave32())
	_, err := isa.NewTarget("gfx1200", "+real-true-16")
	fmt.Println(err)
	// Output:
	// gfx803 false
	// '+real-true-16' is not a recognized feature for this target (ignoring feature)
}
