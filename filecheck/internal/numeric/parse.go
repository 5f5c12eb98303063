package numeric

import (
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/filecheck/internal/bigint"
)

const (
	maxDepth     = 1000
	maxPrecision = 1 << 16
)

// Scope holds the numeric variables of a check file.
type Scope struct {
	// IsString reports that a string variable of this name has been defined.
	IsString func(name string) bool

	variables map[string]*Variable
}

// Lookup returns the variable of this name, or nil if no block has mentioned it.
func (s *Scope) Lookup(name string) *Variable { return s.variables[name] }

// Declare makes v known to the blocks that are parsed from now on.
func (s *Scope) Declare(v *Variable) {
	if s.variables == nil {
		s.variables = map[string]*Variable{}
	}
	s.variables[v.Name] = v
}

// DeclareLine adds @LINE, and returns the function that sets it.
func (s *Scope) DeclareLine() (v *Variable, set func(line int)) {
	v = &Variable{Name: "@LINE", format: Format{verb: 'u'}}
	s.Declare(v)
	return v, func(line int) { v.set(bigint.FromUint(uint32(line))) }
}

// Source is the text of a block after its '#', and where that is.
type Source struct {
	Text   string
	Offset int
	// Line is the directive's line, or 0 on the command line.
	Line int
	// Legacy allows only @LINE, @LINE+n and @LINE-n, for a block without '#'.
	Legacy bool
}

// Name returns the variable name at the start of text, with its '$' or '@', or else
// an error whose offset is into text.
func Name(text string) (string, *Error) {
	if text == "" {
		return "", &Error{0, "empty variable name"}
	}
	start := 0
	if text[0] == '$' || text[0] == '@' {
		start = 1
	}
	end := start
	for end < len(text) && (isNameStart(text[end]) || end > start && '0' <= text[end] && text[end] <= '9') {
		end++
	}
	switch {
	case text == "@":
		return "", &Error{1, "empty pseudo variable name"}
	case text == "$":
		return "", &Error{1, "empty global variable name"}
	case end == start:
		return "", &Error{0, "invalid variable name"}
	}
	return text[:end], nil
}

func isNameStart(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// parser reads Text[pos:end].
type parser struct {
	Source
	scope    *Scope
	pos, end int
	depth    int
	terms    []term
	err      *Error
	// conflicts are errors only if the block has no explicit format.
	conflicts []Error
}

// operand describes a parsed subexpression.
type operand struct {
	text        string // how messages quote it
	format      Format
	conflicting bool
}

// Parse parses a block. The variable that it defines is not yet declared.
func (s *Scope) Parse(source Source) (*Block, []Error) {
	p := parser{Source: source, scope: s, end: len(source.Text)}
	explicit := p.format()
	nameStart, nameEnd := p.pos, -1
	if colon := strings.IndexByte(p.rest(), ':'); colon >= 0 {
		nameEnd = p.pos + colon
		p.pos = nameEnd + 1
	}
	implicit := p.constraint()
	block := &Block{Format: explicit, offset: source.Offset, terms: p.terms}
	if explicit.verb == 0 {
		if p.err == nil && p.conflicts != nil {
			return nil, p.conflicts
		}
		if block.Format = implicit; implicit.verb == 0 {
			block.Format = Format{verb: 'u', precision: explicit.precision}
		}
	}
	if p.err == nil && nameEnd >= 0 {
		p.pos, p.end = nameStart, nameEnd
		block.Defines = p.definition(block.Format)
	}
	if p.err != nil {
		return nil, []Error{*p.err}
	}
	return block, nil
}

func (p *parser) rest() string { return p.Text[p.pos:p.end] }

func (p *parser) more() bool { return p.err == nil && p.pos < p.end }

func (p *parser) sees(text string) bool { return strings.HasPrefix(p.rest(), text) }

func (p *parser) eat(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.pos += len(text)
	return true
}

func (p *parser) skipBlanks() {
	for p.eat(" ") || p.eat("\t") {
		continue
	}
}

func (p *parser) trimEnd() { p.end = p.pos + len(strings.TrimRight(p.rest(), " \t")) }

// fail keeps the first error.
func (p *parser) fail(pos int, message string) operand {
	if p.err == nil {
		p.err = &Error{p.Offset + pos, message}
	}
	return operand{}
}

// format parses "%#.8x," if the block starts with a format. Its verb may be missing.
func (p *parser) format() (f Format) {
	const invalid = "invalid matching format specification in expression"
	comma := strings.IndexAny(p.Text, ",(")
	if comma < 0 || p.Text[comma] != ',' {
		return f
	}
	p.end = comma
	p.skipBlanks()
	p.trimEnd()
	if !p.eat("%") {
		p.fail(p.pos, invalid)
	}
	flag := p.pos
	f.alternate = p.eat("#")
	if p.eat(".") {
		digits := bigint.Digits(p.rest(), 10)
		precision, err := strconv.ParseUint(p.rest()[:digits], 10, 32)
		if err != nil {
			p.fail(p.precisionErrorPos(digits), "invalid precision in format specifier")
		} else if precision > maxPrecision {
			p.fail(p.pos, "precision is past the limit of 65536 digits")
		}
		f.precision, p.pos = int(precision), p.pos+digits
	}
	if p.more() {
		if f.verb = p.Text[p.pos]; strings.IndexByte("udxX", f.verb) < 0 {
			p.fail(p.pos, "invalid format specifier in expression")
		}
		p.pos++
	}
	if f.alternate && f.base() != 16 {
		p.fail(flag, "alternate form only supported for hex values")
	}
	if p.skipBlanks(); p.more() {
		p.fail(p.pos, invalid)
	}
	p.pos, p.end = comma+1, len(p.Text)
	return f
}

// precisionErrorPos is past a precision that fits 64 bits, and before any other.
func (p *parser) precisionErrorPos(digits int) int {
	if _, err := strconv.ParseUint(p.rest()[:digits], 10, 64); err != nil {
		return p.pos
	}
	return p.pos + digits
}

// constraint parses "== expression", both parts optional, and returns its implicit format.
func (p *parser) constraint() Format {
	p.skipBlanks()
	constrained := p.eat("==")
	if p.skipBlanks(); !p.more() {
		if constrained {
			p.fail(p.pos, "empty numeric expression should not have a constraint")
		}
		return Format{}
	}
	p.trimEnd()
	start := p.pos
	complaint := "invalid matching constraint or operand format"
	if constrained {
		complaint = invalidOperand
	}
	result := p.operand(complaint)
	for p.more() {
		if result = p.binary(start, result); p.Legacy && p.more() {
			p.fail(p.pos, "unexpected characters at end of expression '"+p.rest()+"'")
		}
	}
	return result.format
}

const (
	invalidOperand = "invalid operand format"
	missingOperand = "missing operand in expression"
)

// binary parses an operator and its right operand. Messages quote the result from start.
func (p *parser) binary(start int, left operand) operand {
	if p.skipBlanks(); !p.more() {
		return left
	}
	op := add
	if p.eat("-") {
		op = subtract
	} else if !p.eat("+") {
		return p.fail(p.pos, "unsupported operation '"+p.rest()[:1]+"'")
	}
	if p.skipBlanks(); !p.more() {
		return p.fail(p.pos, missingOperand)
	}
	var right operand
	switch {
	case !p.Legacy:
		right = p.operand(invalidOperand)
	case p.sees("("):
		return p.fail(p.pos, "parenthesized expression not permitted here")
	default:
		right = p.literal(invalidOperand)
	}
	return p.combine(op, left, right, start, p.pos)
}

// combine adds an operation, quoted as Text[start:end], and works out its format.
func (p *parser) combine(op operation, left, right operand, start, end int) operand {
	p.appendOperation(op)
	result := operand{text: p.Text[start:end], format: left.format, conflicting: left.conflicting || right.conflicting}
	switch {
	case result.conflicting, right.format.verb == 0:
	case left.format.verb == 0:
		result.format = right.format
	case left.format != right.format:
		result.conflicting = true
		const maxConflicts = 100 // each may quote the whole line
		if len(p.conflicts) < maxConflicts {
			p.conflicts = append(p.conflicts, Error{p.Offset + start, "implicit format conflict between '" +
				left.text + "' (" + left.format.name() + ") and '" + right.text + "' (" + right.format.name() +
				"), need an explicit format specifier"})
		}
	}
	return result
}

// appendOperation adds op, or at once works out a sum of two literals.
func (p *parser) appendOperation(op operation) {
	if n := len(p.terms); n >= 2 && op <= subtract && p.terms[n-2].op == pushLiteral && p.terms[n-1].op == pushLiteral {
		if sum, problem := apply(op, p.terms[n-2].literal, p.terms[n-1].literal); problem == "" {
			p.terms = append(p.terms[:n-2], term{op: pushLiteral, literal: sum})
			return
		}
	}
	p.terms = append(p.terms, term{op: op})
}

func (p *parser) operand(complaint string) operand {
	if p.depth++; p.depth > maxDepth {
		return p.fail(p.pos, "expression is nested past the limit of 1000 levels")
	}
	defer func() { p.depth-- }()
	if p.eat("(") {
		return p.parenthesized()
	}
	name, err := Name(p.rest())
	if err != nil {
		return p.literal(complaint)
	}
	start := p.pos
	p.pos += len(name)
	if p.skipBlanks(); p.eat("(") {
		return p.call(name, start)
	}
	p.pos = start + len(name)
	return p.use(name, start)
}

func (p *parser) parenthesized() operand {
	if p.skipBlanks(); !p.more() {
		return p.fail(p.pos, missingOperand)
	}
	result := p.operand(invalidOperand)
	for p.skipBlanks(); p.more() && !p.sees(")"); p.skipBlanks() {
		result = p.binary(p.pos, result)
	}
	if !p.eat(")") {
		p.fail(p.pos, "missing ')' at end of nested expression")
	}
	return result
}

func function(name string) (op operation, ok bool) {
	for i, known := range [...]string{"add", "sub", "mul", "div", "min", "max"} {
		if name == known {
			return add + operation(i), true
		}
	}
	return 0, false
}

// call parses the arguments of the function whose name is at start.
func (p *parser) call(name string, start int) operand {
	if p.Legacy {
		return p.fail(start, "unexpected function call")
	}
	op, ok := function(name)
	if !ok {
		return p.fail(start, "call to undefined function '"+name+"'")
	}
	var args []operand
	for p.skipBlanks(); p.more() && !p.sees(")"); {
		if p.sees(",") {
			return p.fail(p.pos, "missing argument")
		}
		from := p.pos
		arg := p.operand(invalidOperand)
		for p.skipBlanks(); p.more() && !p.sees(",") && !p.sees(")"); p.skipBlanks() {
			arg = p.binary(from, arg)
		}
		if args = append(args, arg); !p.eat(",") {
			break
		}
		if p.skipBlanks(); p.sees(")") {
			return p.fail(p.pos, "missing argument")
		}
	}
	if !p.eat(")") {
		return p.fail(p.pos, "missing ')' at end of call expression")
	}
	if len(args) != 2 {
		return p.fail(start, "function '"+name+"' takes 2 arguments but "+strconv.Itoa(len(args))+" given")
	}
	// FileCheck quotes a call as the text that follows it.
	return p.combine(op, args[0], args[1], p.pos, p.end)
}

func (p *parser) use(name string, start int) operand {
	if name[0] == '@' && name != "@LINE" {
		return p.fail(start, "invalid pseudo numeric variable '"+name+"'")
	}
	v := p.scope.Lookup(name)
	if v == nil {
		v = &Variable{Name: name, format: Format{verb: 'u'}}
		p.scope.Declare(v)
	}
	if v.line != 0 && v.line == p.Line {
		return p.fail(start, "numeric variable '"+name+"' defined earlier in the same CHECK directive")
	}
	p.terms = append(p.terms, term{op: pushVariable, offset: p.Offset + start, variable: v})
	return operand{text: name, format: v.format}
}

func (p *parser) literal(complaint string) operand {
	start := p.pos
	negative := p.eat("-")
	unsigned := p.pos
	base := p.base()
	digits := p.rest()[:bigint.Digits(p.rest(), base)]
	// A base's prefix that is followed by anything but a digit counts as zero.
	if digits == "" && (p.pos == unsigned || p.pos == p.end) {
		return p.fail(start, complaint)
	}
	p.pos += len(digits)
	value, ok := parseDigits(digits, base)
	if !ok {
		return p.fail(start, tooWide)
	}
	if negative {
		value = value.Neg()
	}
	p.terms = append(p.terms, term{op: pushLiteral, literal: value})
	return operand{text: p.Text[start:p.pos]}
}

// base reads the prefix of a literal.
func (p *parser) base() uint32 {
	switch {
	case p.Legacy:
	case p.eat("0x") || p.eat("0X"):
		return 16
	case p.eat("0b") || p.eat("0B"):
		return 2
	case p.eat("0o") || bigint.Digits(p.rest(), 10) > 1 && p.eat("0"):
		return 8
	}
	return 10
}

// definition parses the name before the colon.
func (p *parser) definition(format Format) *Variable {
	p.skipBlanks()
	name, err := Name(p.rest())
	switch {
	case err != nil:
		p.fail(p.pos+err.Offset, err.Message)
	case name[0] == '@':
		p.fail(p.pos, "definition of pseudo numeric variable unsupported")
	case p.scope.IsString(name):
		p.fail(p.pos, "string variable with name '"+name+"' already exists")
	}
	p.pos += len(name)
	if p.skipBlanks(); p.more() {
		p.fail(p.pos, "unexpected characters after numeric variable name")
	}
	v := p.scope.Lookup(name)
	if v == nil {
		return &Variable{Name: name, format: format, line: p.Line}
	}
	if v.format != format {
		p.fail(p.pos, "format different from previous variable definition")
	}
	return v
}
