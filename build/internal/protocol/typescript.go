package protocol

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// TypeScript returns the page's side: the types, the names of the extra operations, the writers of requests and the readers of responses.
func (s *Schema) TypeScript() []byte {
	var b bytes.Buffer
	b.WriteString(header + "import type { Reader, Writer } from \"./wire\";\n\nexport interface Operations {\n")
	for _, op := range s.operations {
		fmt.Fprintf(&b, "  %s: { request: %sRequest; response: %[2]sResponse };\n", scriptName(op), op)
	}
	b.WriteString("}\n\n/** The operations of the second wasm module. */\nexport const extraOperations: readonly (keyof Operations)[] = [\n")
	for _, op := range s.extras {
		fmt.Fprintf(&b, "  %q,\n", scriptName(op))
	}
	b.WriteString("];\n")
	for _, name := range s.reached() {
		d := s.types[name]
		b.WriteString("\n" + scriptComment("", d.doc))
		switch {
		case d.isStruct():
			fmt.Fprintf(&b, "export interface %s {\n", name)
			for _, f := range d.fields {
				fmt.Fprintf(&b, "%s  %s: %s;\n", scriptComment("  ", f.doc), scriptName(f.name), scriptType(f.expr))
			}
			b.WriteString("}\n")
		case len(d.values) > 0:
			fmt.Fprintf(&b, "export type %s = %s;\n", name, strings.Join(d.values, " | "))
		default:
			fmt.Fprintf(&b, "export type %s = string;\n", name)
		}
	}
	b.WriteString(s.scriptWriters() + s.scriptReaders())
	return b.Bytes()
}

func scriptComment(indent, doc string) string {
	if doc == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(strings.Join(strings.Fields(doc), " "), "*/", "* /") + " */\n"
}

func scriptType(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.ArrayType:
		element := scriptType(expr.Elt)
		if strings.HasSuffix(element, "| null") {
			element = "(" + element + ")"
		}
		return element + "[]"
	case *ast.StarExpr:
		return scriptType(expr.X) + " | null"
	}
	name := types.ExprString(expr)
	if basic, ok := basics[name]; ok {
		return basic.script
	}
	return name
}

// scriptWriters returns a function for each struct that a request holds, and the table of those for the operations.
func (s *Schema) scriptWriters() string {
	var b strings.Builder
	for _, name := range s.reached() {
		if d := s.types[name]; d.isStruct() && d.read {
			parameters := "w: Writer, v: " + name
			if len(d.fields) == 0 {
				parameters = ""
			}
			fmt.Fprintf(&b, "\nexport function write%s(%s): void {\n", name, parameters)
			for _, f := range d.fields {
				fmt.Fprintf(&b, "  %s;\n", s.scriptWriter("v."+scriptName(f.name), f.expr))
			}
			b.WriteString("}\n")
		}
	}
	b.WriteString("\nexport const requestWriters: { [Name in keyof Operations]: (w: Writer, v: Operations[Name][\"request\"]) => void } = {\n")
	for _, op := range s.operations {
		fmt.Fprintf(&b, "  %s: write%sRequest,\n", scriptName(op), op)
	}
	return b.String() + "};\n"
}

// scriptWriter returns an expression that writes place, of type expr.
func (s *Schema) scriptWriter(place string, expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.ArrayType:
		return "w.list(" + place + ", (v) => " + s.scriptWriter("v", expr.Elt) + ")"
	case *ast.StarExpr:
		return "w.optional(" + place + ", (v) => " + s.scriptWriter("v", expr.X) + ")"
	}
	name := types.ExprString(expr)
	if basic, ok := basics[name]; ok {
		return "w." + strings.ToLower(basic.wire) + "(" + place + ")"
	}
	if s.types[name].isStruct() {
		return "write" + name + "(w, " + place + ")"
	}
	return "w.string(" + place + ")"
}

// scriptReaders returns a function for each struct that a response holds, and the table of those for the operations.
func (s *Schema) scriptReaders() string {
	var b strings.Builder
	for _, name := range s.reached() {
		if d := s.types[name]; d.isStruct() && d.written {
			fmt.Fprintf(&b, "\nconst read%s = (r: Reader): %[1]s => ({\n", name)
			for _, f := range d.fields {
				fmt.Fprintf(&b, "  %s: %s,\n", scriptName(f.name), s.scriptReader(f.expr))
			}
			b.WriteString("});\n")
		}
	}
	b.WriteString("\nexport const responseReaders: { [Name in keyof Operations]: (r: Reader) => Operations[Name][\"response\"] } = {\n")
	for _, op := range s.operations {
		fmt.Fprintf(&b, "  %s: read%sResponse,\n", scriptName(op), op)
	}
	return b.String() + "};\n"
}

// scriptReader returns an expression that reads a value of type expr.
func (s *Schema) scriptReader(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.ArrayType:
		return "r.list(() => " + s.scriptReader(expr.Elt) + ")"
	case *ast.StarExpr:
		return "r.bool() ? " + s.scriptReader(expr.X) + " : null"
	}
	name := types.ExprString(expr)
	if basic, ok := basics[name]; ok {
		return "r." + strings.ToLower(basic.wire) + "()"
	}
	if s.types[name].isStruct() {
		return "read" + name + "(r)"
	}
	return "r.string() as " + name
}
