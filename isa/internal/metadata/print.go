package metadata

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type printer struct {
	text []byte
	hex  bool
}

// AppendYAML appends the document as llvm-mc prints it.
func (n *Node) AppendYAML(dst []byte) []byte { return n.appendYAML(dst, false) }

func (n *Node) appendYAML(dst []byte, hex bool) []byte {
	p := printer{append(dst, "---\n"...), hex}
	p.node(n, 0)
	return append(p.text, "...\n"...)
}

func (p *printer) write(text string) { p.text = append(p.text, text...) }

func (p *printer) spaces(n int) {
	for range n {
		p.text = append(p.text, ' ')
	}
}

// node prints n and a line end. The first line is already indented.
func (p *printer) node(n *Node, indent int) {
	for i, item := range n.items {
		if item.kind == kindArray && len(item.items) == 0 && i > 0 {
			p.write("[]\n") // llvm-mc forgets the dash
			continue
		}
		if i > 0 {
			p.spaces(indent)
		}
		p.write("- ")
		p.node(item, indent+2)
	}
	for i, e := range n.entries {
		if i > 0 {
			p.spaces(indent)
		}
		p.entry(e, indent)
	}
	if len(n.items)+len(n.entries) == 0 {
		p.leaf(n)
		p.write("\n")
	}
}

func (p *printer) entry(e entry, indent int) {
	const valueColumn = 16
	key := p.spelling(e.key)
	p.quote(key, false)
	if p.write(":"); len(e.value.items)+len(e.value.entries) > 0 {
		p.write("\n")
		p.spaces(indent + 2)
	} else {
		p.spaces(max(valueColumn-len(key), 1))
	}
	p.node(e.value, indent+2)
}

func (p *printer) leaf(n *Node) {
	switch n.kind {
	case kindArray:
		p.write("[]")
	case kindMap:
		p.write("{}")
	case kindNil:
		p.write("!nil ''")
	case kindString:
		if reread, _ := scalar(n.text, ""); reread.kind != kindString {
			p.write("!str ")
		}
		p.quote(n.text, true)
	default:
		p.write(p.spelling(n))
	}
}

func (p *printer) spelling(n *Node) string {
	switch n.kind {
	case kindInt:
		return strconv.FormatInt(int64(n.bits), 10)
	case kindUint:
		if p.hex && n.bits != 0 {
			return "0x" + strconv.FormatUint(n.bits, 16)
		}
		return strconv.FormatUint(n.bits, 10)
	case kindBool:
		return strconv.FormatBool(n.bits != 0)
	case kindFloat:
		text := strconv.FormatFloat(math.Float64frombits(n.bits), 'e', 6, 64)
		return strings.NewReplacer("NaN", "nan", "+Inf", "INF", "Inf", "INF").Replace(text)
	}
	return n.text
}

// looksTyped reports whether another YAML reader would take text for a null, a boolean or a number.
func looksTyped(text string) bool {
	unsigned := strings.TrimLeft(text[:1], "+-") + text[1:]
	if slices.Contains([]string{"null", "Null", "NULL", "~", "true", "True", "TRUE", "false", "False", "FALSE", ".nan", ".NaN", ".NAN"}, text) ||
		unsigned == ".inf" || unsigned == ".Inf" || unsigned == ".INF" {
		return true
	}
	for _, form := range [...][2]string{{"0x", "0123456789abcdefABCDEF"}, {"0o", "01234567"}} {
		if digits, ok := strings.CutPrefix(text, form[0]); ok {
			return digits != "" && strings.Trim(digits, form[1]) == ""
		}
	}
	_, isNumber := parseFloat(text)
	return isNumber && strings.Trim(text, "0123456789+-.eE") == ""
}

// quote prints text in the lightest quotes that keep its meaning.
func (p *printer) quote(text string, isValue bool) {
	plain := text != "" && !isBlank(text[0]) && !isBlank(text[len(text)-1]) &&
		text[0] != '-' && text[0] != ',' && (!isValue || !looksTyped(text))
	for _, c := range []byte(text) {
		if c < ' ' && c != '\t' || c >= 0x7f {
			p.doubleQuote(text)
			return
		}
		plain = plain && (c-'0' < 10 || (c|0x20)-'a' < 26 || strings.IndexByte("_-^., \t", c) >= 0)
	}
	if plain {
		p.write(text)
	} else {
		p.write("'" + strings.ReplaceAll(text, "'", "''") + "'")
	}
}

func (p *printer) doubleQuote(text string) {
	const named = len(escapeLetters) - 3 // the last three are only read
	p.write(`"`)
	for _, r := range text {
		switch i := slices.Index(escapedRunes[:named], r); {
		case i >= 0:
			p.text = append(p.text, '\\', escapeLetters[i])
		case unicode.IsControl(r) && r != 0x7f:
			p.write(`\x` + strings.ToUpper(strconv.FormatUint(uint64(r)|0x100, 16)[1:]))
		default:
			p.text = utf8.AppendRune(p.text, r)
		}
	}
	p.write(`"`)
}
