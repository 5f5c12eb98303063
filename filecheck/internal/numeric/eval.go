package numeric

import "github.com/wavecheck/wavecheck/filecheck/internal/bigint"

// Variable is a numeric variable.
type Variable struct {
	Name string

	format  Format
	line    int // of the directive that first defined it; 0 if none did
	defined bool
	value   bigint.Int
	unread  string // matched text that no expression has needed yet
}

// Capture gives v the value of text, which matched in v's format.
func (v *Variable) Capture(text string) { v.defined, v.value, v.unread = true, bigint.Int{}, text }

// Clear makes v undefined.
func (v *Variable) Clear() { v.defined = false }

func (v *Variable) set(n bigint.Int) { v.defined, v.value, v.unread = true, n, "" }

// get returns v's value, or why it has none.
func (v *Variable) get() (n bigint.Int, problem string) {
	if !v.defined {
		return n, "undefined variable: " + v.Name
	}
	if v.unread != "" {
		value, ok := v.format.read(v.unread)
		if !ok {
			return n, tooWide
		}
		v.set(value)
	}
	return v.value, ""
}

// operation is what a term of an expression does.
type operation uint8

const (
	pushLiteral operation = iota
	pushVariable
	add
	subtract
	multiply
	divide
	minimum
	maximum
)

// term is one step of an expression in postfix order, which needs no recursion to evaluate.
type term struct {
	op       operation
	offset   int
	variable *Variable
	literal  bigint.Int
}

// Block is a parsed [[#...]].
type Block struct {
	Format Format
	// Defines is the variable that takes the matched value, or nil.
	Defines *Variable

	offset int
	terms  []term
}

// Error is a message about a place in the text that was parsed.
type Error struct {
	Offset  int
	Message string
}

// Overflow is the message for a division by zero, and for a negative value in a format
// without a sign.
const Overflow = "overflow error"

// HasExpression reports that the block matches one value rather than any.
func (b *Block) HasExpression() bool { return len(b.terms) > 0 }

// Uses reports whether the expression has a variable for which test is true.
func (b *Block) Uses(test func(*Variable) bool) bool {
	for i := range b.terms {
		if v := b.terms[i].variable; v != nil && test(v) {
			return true
		}
	}
	return false
}

// Text returns the expression's value in the block's format.
func (b *Block) Text() (string, []Error) {
	n, errs := b.evaluate()
	if errs != nil {
		return "", errs
	}
	text, ok := b.Format.spell(n)
	if !ok {
		return "", []Error{{b.offset, Overflow}}
	}
	return text, nil
}

// Assign gives the expression's value to the variable that the block defines.
func (b *Block) Assign() []Error {
	n, errs := b.evaluate()
	if errs == nil {
		b.Defines.set(n)
	}
	return errs
}

// evaluate returns the expression's value, or all the reasons why it has none.
func (b *Block) evaluate() (bigint.Int, []Error) {
	type operand struct {
		value bigint.Int
		bad   bool
	}
	var errs []Error
	stack := make([]operand, 0, 4)
	for i := range b.terms {
		t := &b.terms[i]
		result, problem, offset := operand{value: t.literal}, "", b.offset
		switch t.op {
		case pushLiteral:
		case pushVariable:
			result.value, problem = t.variable.get()
			offset = t.offset
		default:
			left, right := stack[len(stack)-2], stack[len(stack)-1]
			stack = stack[:len(stack)-2]
			if result.bad = left.bad || right.bad; !result.bad {
				result.value, problem = apply(t.op, left.value, right.value)
			}
		}
		if problem != "" {
			result.bad, errs = true, append(errs, Error{offset, problem})
		}
		stack = append(stack, result)
	}
	return stack[0].value, errs
}

func apply(op operation, x, y bigint.Int) (n bigint.Int, problem string) {
	switch op {
	case add:
		n = x.Add(y)
	case subtract:
		n = x.Sub(y)
	case multiply:
		n = x.Mul(y)
	case divide:
		if y.Bits() == 0 {
			return n, Overflow
		}
		n = x.Div(y)
	default:
		if n = y; x.Less(y) == (op == minimum) {
			n = x
		}
	}
	if n.Bits() > maxBits {
		return n, tooWide
	}
	return n, ""
}
