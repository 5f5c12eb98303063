package filecheck_test

import (
	"fmt"

	"github.com/wavecheck/wavecheck/filecheck"
)

func ExampleCheck() {
	checks := []byte(`
CHECK:      load [[REG:r[0-9]+]], [[#%#x,ADDRESS:]]
CHECK-NEXT: store [[REG]], [[#ADDRESS + 4]]
`)
	output := []byte("load r7, 0x1c\nstore r7, 0x20\n")

	result := filecheck.Check(checks, output, filecheck.Options{})
	fmt.Println(result.Verdict) // in a test: if it is not Pass, t.Errorf("%s", result.Log)
	// Output: pass
}

func ExampleCheck_failure() {
	options := filecheck.Options{Prefixes: []string{"O2"}, CheckName: "loop.test", Dump: filecheck.DumpNever}
	result := filecheck.Check([]byte("O2-NOT: call"), []byte("call f\n"), options)
	fmt.Printf("%s", result.Log)
	// Output:
	// loop.test:1:9: error: O2-NOT: excluded string found in input
	// O2-NOT: call
	//         ^
	// <stdin>:1:1: note: found here
	// call f
	// ^~~~
}

func ExampleCheck_explain() {
	checks := "CHECK: add v1.l, v2\nCHECK: ret [[VALUE:.*]]\n"
	input := "add v1.h, v2\nret v1\n"

	result := filecheck.Check([]byte(checks), []byte(input), filecheck.Options{Explain: true})
	first, second := result.Directives[0], result.Directives[1]
	d := first.Nearest.Differences[0]
	fmt.Printf("%v: line %d has %q for %q\n", first.Status, first.Nearest.Line,
		input[d.Input.Start:d.Input.End], checks[d.Pattern.Start:d.Pattern.End])
	fmt.Println(second.Status, second.Provisional, second.Captures[0].Value)
	// Output:
	// failed: line 1 has "h" for "l"
	// passed true v1
}

func ExampleDirectives() {
	checks := []byte("; A: one\n; B-NEXT: two\n; C: three\n")
	for _, d := range filecheck.Directives(checks, filecheck.Options{Prefixes: []string{"A", "B"}}) {
		fmt.Printf("%d %s%s %s\n", d.Line, d.Prefix, d.Kind.Suffix(), checks[d.Pattern.Start:d.Pattern.End])
	}
	// Output:
	// 1 A one
	// 2 B-NEXT two
}
