package syntax

import (
	"strconv"
	"strings"
	"testing"
)

// describe parses text and returns the expression as printed, or "column: error".
func describe(text string) string {
	p := New(text)
	e, ok := p.ParseExpr()
	if ok {
		return e.String()
	}
	if !p.HasError() {
		p.Next()
	}
	d := p.Diagnostics()[0]
	return strconv.Itoa(int(d.Pos)) + ": " + d.Message
}

func TestExpressions(t *testing.T) {
	for _, c := range [][2]string{
		{"1+2*3", "7"},
		{"1+2|4", "7"},
		{"2*3&1", "0"},
		{"1<2", "-1"},
		{"-1>>60", "15"},
		{"0b11+010+0x10+'a'+1ULL", "125"},
		{"1.0", "4607182418800017408"},
		{"max(1,-2,5)+or(1,2)+alignto(5,4)", "16"},
		{"1/0", "1/0"},
		{"a+b-c*2-(d+e)", "a+b-(c*2)-(d+e)"},
		{"a+(-4)", "a-4"},
		{`-("a b"+1)`, `-("a b"+1)`},
		{"a@REL32@lo+4", "a@rel32@lo+4"},
		{"(a+b)@abs64", "a@abs64+b@abs64"},
		{"a@b", "3: invalid variant 'b'"},
		{"0x", "1: invalid hexadecimal number"},
		{"09", "1: invalid octal number"},
		{"1.5-2", "4: invalid sign in float literal"},
		{"(1", "3: expected ')'"},
		{"1b", "1: directional label undefined"},
		{"max()", "6: empty max expression"},
		{"18446744073709551616", "1: literal value out of range for directive"},
		{strings.Repeat("(", 100000), "1001: expression is nested more than 1000 levels deep"},
		{"1" + strings.Repeat("+1", 999999), "1000000"},
	} {
		if got := describe(c[0]); got != c[1] {
			t.Errorf("%.40s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestConstantsDoNotAllocate(t *testing.T) {
	p := New(strings.Repeat("-(1+2)*3\n", 1100))
	if n := testing.AllocsPerRun(1000, func() { p.ParseExpr(); p.Next() }); n != 0 {
		t.Errorf("%v allocations for each expression", n)
	}
}
