package filecheck

import (
	"fmt"
	"strings"
	"testing"
)

func cut(text string, r Range) string { return text[r.Start:r.End] }

// summary writes each directive's outcome in a few words: "ok" or "bad" or "-", a '?' if
// provisional, its matches, its captures, and its nearest line with the differences.
func summary(checks, input string, options Options) string {
	options.Explain = true
	var all []string
	for _, d := range Check([]byte(checks), []byte(input), options).Directives {
		text := [...]string{NotRun: "-", Passed: "ok", Failed: "bad"}[d.Status]
		if d.Provisional {
			text += "?"
		}
		for _, match := range d.Matches {
			text += " <" + cut(input, match) + ">"
		}
		for _, capture := range d.Captures {
			text += " " + capture.Name + "=" + cut(input, capture.Range)
		}
		if d.Nearest != nil {
			text += fmt.Sprint(" line ", d.Nearest.Line)
			for _, difference := range d.Nearest.Differences {
				text += " " + cut(checks, difference.Pattern) + "≠" + cut(input, difference.Input)
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func TestOutcomes(t *testing.T) {
	for _, c := range []struct{ name, checks, input, want string }{
		{"offsets count every blank", "CHECK:\t a  [[X:.]]\r\nCHECK-NEXT: d", "\ufeff \ta \t b\r\nd\r\n", "ok <a \t b> X=b; ok <d>"},
		{"count", "CHECK-COUNT-2: v{{.}}", "v1 v2 v3", "ok <v1> <v2>"},
		{"excluded", "CHECK-NOT: b\nCHECK: c\nCHECK: d", "a b c d", "bad <b>; ok <c>; ok? <d>"},
		{"goes on", "CHECK: a\nCHECK-NEXT: zzz\nCHECK-NEXT: c\nCHECK-NEXT: e", "a\nb\nc\nd\ne", "ok <a>; bad line 2 zzz≠b; ok? <c>; bad? <e> line 4 e≠d"},
		{"later blocks are final", "CHECK: zzz\nCHECK: b\nCHECK-LABEL: f\nCHECK: c", "b f c", "bad; ok? <b>; ok <f>; ok <c>"},
		{"missing label", "CHECK: a\nCHECK-LABEL: zzz\nCHECK: b", "a b", "ok? <a>; bad; ok? <b>"},
		{"failed definition", "CHECK: zzzz[[X:.]]\nCHECK: [[X]]\nCHECK: [[Y]]\nCHECK: b", "a b", "bad; -; bad?; ok? <b>"},
		{"unordered", "CHECK-DAG: b\nCHECK-DAG: zzz\nCHECK-DAG: a\nCHECK-NOT: c", "a b c", "ok <b>; bad; ok? <a>; bad? <c>"},
		{"malformed", "CHECK: a\nCHECK: {{(}}\nCHECK: b", "a", "-; bad; -"},

		{"one character", "CHECK: v_add v5.l, v1.h", "s_nop\n\tv_add v5.l,  v1.l ; x", "bad line 2 h≠l"},
		{"missing and extra", "CHECK: v_mov_b32_e32 v0, v1 clamp", "v_mov_b32 v0, -v1 clamp", "bad line 1 _e32≠ ≠-"},
		{"regex", "CHECK: v_add {{v[0-9]+}}, {{s[0-9]+}}, v3", "v_add v1, v2, v3", "bad line 1 {{s[0-9]+}}≠v2"},
		{"last regex", "CHECK: v_add v1, {{s[0-9]+}}", "v_add v1, v2 ; x", "bad line 1 {{s[0-9]+}}≠v2"},
		{"variable", "CHECK: [[R:v.]]\nCHECK: store [[R]], off", "v1\nstore v2, off", "ok <v1> R=v1; bad line 2 [[R]]≠2"},
		{"back-reference", "CHECK: add [[R:v.]], [[R]]", "add v1, v2", "bad line 1 [[R]]≠add v1, v2"},
		{"whole characters", "CHECK: café au lait", "cafè au lait", "bad line 1 é≠è"},
		{"out of order", "CHECK: second\nCHECK: first", "first\nsecond\n", "ok <second>; bad line 1"},
		{"best of many", "CHECK: v_mul_f32 v7, v8", strings.Repeat("v_add_f32 v1, v2\n", 50) + "v_mul_f32 v7, v9", "bad line 51 8≠9"},
		{"not empty", "CHECK: a\nCHECK-EMPTY:", "a\nb", "ok <a>; bad line 2 ≠b"},
	} {
		if got := summary(c.checks, c.input, Options{}); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestOutcomesFollowOptions(t *testing.T) {
	for _, c := range []struct {
		options             Options
		checks, input, want string
	}{
		{Options{ImplicitCheckNot: []string{"x", "y"}}, "CHECK: a\nCHECK: b", "a x b", "ok <a>; ok <b>; bad <x>; ok?"},
		{Options{MatchFullLines: true}, "CHECK: mov v0, v1", " mov v0, v17 \n", "bad line 1 ≠7"},
		{Options{IgnoreCase: true}, "CHECK: MOV V0, V1", "mov v0, v2", "bad line 1 1≠2"},
	} {
		if got := summary(c.checks, c.input, c.options); got != c.want {
			t.Errorf("%+v:\n got %s\nwant %s", c.options, got, c.want)
		}
	}
}

func TestPlaces(t *testing.T) {
	checks, input := "; CHECK: a\n;\tCHECK-NOT:  b  \n; CHECK: c\n", "a\t\tb\t\tc"
	result := Check([]byte(checks), []byte(input), Options{Explain: true})
	d := result.Directives[1]
	got := fmt.Sprintf("%d %q %q %q", d.Line, cut(checks, d.Range), cut(checks, d.Pattern), cut(input, d.Search))
	if want := `2 "CHECK-NOT:  b" "b" "\t\tb\t\t"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	want := []Diagnostic{
		{Error, "CHECK-NOT: excluded string found in input", InChecks, Range{25, 25}},
		{Note, "found here", InInput, Range{3, 4}},
	}
	if fmt.Sprint(result.Diagnostics) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", result.Diagnostics, want)
	}
}
