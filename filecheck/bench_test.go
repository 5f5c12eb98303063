package filecheck

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// benchmark checks distinct lines. format makes a check from an opcode, a register and an offset.
func benchmark(b *testing.B, lines int, format string, shuffled bool, options Options, want Verdict) {
	random := rand.New(rand.NewPCG(1, 2))
	var checks []string
	var input []byte
	for offset := range lines {
		opcode, register := []string{"v_add_f32", "v_mul_f32", "s_mov_b32", "v_fma_f64"}[random.IntN(4)], random.IntN(256)
		checks = append(checks, fmt.Sprintf(format+"\n", opcode, register, offset))
		input = fmt.Appendf(input, "\t%s v%d, s2 offset:%d\n", opcode, register, offset)
	}
	if shuffled {
		random.Shuffle(lines, func(i, j int) { checks[i], checks[j] = checks[j], checks[i] })
	}
	text := []byte("CHECK-NOT: error\n" + strings.Join(checks, ""))
	options.Defines = []string{"S=s2"}
	b.ReportAllocs()
	for b.Loop() {
		if result := Check(text, input, options); result.Verdict != want {
			b.Fatalf("%v\n%s", result.Verdict, result.Log)
		}
	}
}

func BenchmarkLiterals(b *testing.B) {
	benchmark(b, 100_000, "; CHECK: %s v%d, s2 offset:%d", false, Options{}, Pass)
}

func BenchmarkVariables(b *testing.B) {
	benchmark(b, 20_000, "; CHECK: %[1]s [[V:v[0-9]+]], [[S]] {{[a-z]+}}:%[3]d", false, Options{}, Pass)
}

func BenchmarkShuffledDAGs(b *testing.B) {
	benchmark(b, 2000, "; CHECK-DAG: %s v%d, {{s[0-9]+}} offset:%d{{$}}", true, Options{}, Pass)
}

func BenchmarkExplainPassing(b *testing.B) {
	benchmark(b, 1000, "; CHECK: %s v%d, s2 offset:%d", false, Options{Explain: true}, Pass)
}

func BenchmarkExplainAllFailing(b *testing.B) {
	benchmark(b, 1000, "; CHECK: %s v%d, s3 offset:%d", false, Options{Explain: true}, Fail)
}
