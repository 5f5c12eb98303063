package isa_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wavecheck/wavecheck/isa"
)

func TestFieldsNameTheirOperands(t *testing.T) {
	for _, c := range []struct{ gpu, features, line, field, want string }{
		{"gfx1100", "", "v_interp_p10_f32 v0, v1, v2, v3", "op", "[{22 16}]=0x0 v_interp_p10_f32 <v_interp_p10_f32>"},
		{"gfx1200", "", "v_interp_p10_f32 v0, v1, v2, v3", "op", "[{20 16}]=0x0 v_interp_p10_f32 <v_interp_p10_f32>"},
		{"gfx1200", "+real-true16", "v_add_nc_i16 v5.l, v1.h, v2.l", "src0", "[{40 32}]=0x101 v1.h <v1.h>"},
		{"gfx900", "", "v_fma_f32 v0, -v1, |v2|, v3", "neg", "[{63 61}]=0x1 -v1 <-v1><|v2|><v3>"},
		{"gfx900", "", "v_pk_add_f16 v0, v1, v2 op_sel_hi:[0,1]", "op_sel_hi", "[{14 14} {60 59}]=0x6 op_sel_hi:[0,1] <op_sel_hi:[0,1]>"},
		{"gfx600", "", "s_mov_b32 s0, 0x12345", "literal", "[{63 32}]=0x12345 0x12345 <0x12345>"},
		{"gfx600", "", "s_mov_b32 s0, 0x12345", "src0", "[{7 0}]=0xff the literal <0x12345>"},
		{"gfx942", "", "global_load_dword v1, v[2:3], off sc0 nt", "slc", "[{17 17}]=0x1 nt <nt>"},
		{"gfx942", "", "global_load_dword v1, v[2:3], off sc0 nt", "saddr", "[{54 48}]=0x7f off <off>"},
		{"gfx1200", "", "global_load_b32 v1, v[2:3], off th:TH_LOAD_BYPASS scope:SCOPE_SYS", "scope", "[{51 50}]=0x3 scope:SCOPE_SYS <scope:SCOPE_SYS>"},
		{"gfx1010", "", "image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D", "vaddr1", "[{71 64}]=0x9 v9 <v9>"},
		{"gfx1100", "", "v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v1, v2, v3", "op_y", "[{21 17}]=0x4 v_dual_add_f32 <v_dual_add_f32>"},
		{"gfx900", "", "s_branch end\ns_nop 0\nend:", "simm16", "[{15 0}]=0x1 end <end>"},
	} {
		target, _ := isa.NewTarget(c.gpu, c.features)
		result := target.Assemble([]byte(c.line), isa.Options{Fields: true})
		if result.Failed {
			t.Errorf("%s", result.Log)
			continue
		}
		in, got := result.Instructions[0], ""
		for _, f := range in.Fields {
			if f.Name == c.field {
				got = fmt.Sprintf("%v=%#x %s ", f.Bits, f.Value, f.Meaning)
				for _, r := range f.Operands {
					got += "<" + in.Text[r.Start:r.End] + ">"
				}
			}
		}
		if got != c.want {
			t.Errorf("%s on %s: %s is %q, want %q", c.line, c.gpu, c.field, got, c.want)
		}
	}
}

func TestFieldsCoverRandomEncodingsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range 20000 {
		fmt.Fprintf(&text, "%#x ", random.UintN(256)&random.UintN(256)|random.UintN(2)*0xc0)
	}
	for _, gpu := range []string{"gfx600", "gfx700", "gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1250"} {
		target, _ := isa.NewTarget(gpu, "")
		found := target.Disassemble([]byte(text.String()), isa.Options{Fields: true}).Instructions
		if len(found) < 500 {
			t.Fatalf("%s: only %d instructions", gpu, len(found))
		}
		for _, in := range found {
			covered := make([]int, 8*len(in.Bytes))
			for _, f := range in.Fields {
				for _, bits := range f.Bits {
					for bit := bits.Low; bit <= bits.High; bit++ {
						covered[bit]++
					}
				}
				for _, r := range f.Operands {
					if r.Start >= r.End || r.End > len(in.Text) {
						t.Fatalf("%s: %s: %s is set by %v", gpu, in.Text, f.Name, r)
					}
				}
			}
			for bit, times := range covered {
				if times != 1 {
					t.Fatalf("%s: %s: bit %d is in %d fields", gpu, in.Text, bit, times)
				}
			}
		}
		if got, want := fmt.Sprint(target.Fields(found[0].Bytes)), fmt.Sprint(found[0].Fields); got != want {
			t.Errorf("%s: Fields gives %s, want %s", gpu, got, want)
		}
	}
}
