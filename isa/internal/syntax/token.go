// Package syntax holds what instructions and directives share: tokens, expressions,
// symbols, and a parser that collects errors the way llvm-mc does.
package syntax

// Pos is a place in one of a Parser's buffers. Each buffer has its own span of
// positions, so they are ordered and addable within it. Zero is no place.
type Pos int

// Kind classifies a token.
type Kind uint8

// The kinds of token.
const (
	EOF            Kind = iota
	Invalid             // text that cannot be lexed; consuming it reports why
	EndOfStatement      // a line end, with the comment before it if there is one
	Identifier
	String // Text keeps the quotes and escapes
	Integer
	BigNum // an integer of more than 64 bits
	Real
	Comment    // /* ... */, seen only by Peek
	Space      // seen only while the parser keeps spaces
	LineMarker // the # of a preprocessor's `# 12 "file"`
	Comma
	Colon
	LParen
	RParen
	LBrac
	RBrac
	LCurly
	RCurly
	Plus
	Minus
	MinusGreater
	Pipe
	PipePipe
	Amp
	AmpAmp
	Star
	Slash
	BackSlash
	Percent
	Caret
	Tilde
	Exclaim
	ExclaimEqual
	Equal
	EqualEqual
	Less
	LessEqual
	LessLess
	LessGreater
	Greater
	GreaterEqual
	GreaterGreater
	Dot
	Dollar
	At
	Hash
	Question
)

// Token is one lexical element. Text is a slice of its buffer.
type Token struct {
	Kind Kind
	Text string
	Pos  Pos
	// Int is the value of an Integer.
	Int int64
}

// End returns the place just after the token.
func (t Token) End() Pos { return t.Pos + Pos(len(t.Text)) }

// Is reports whether the token is the identifier name.
func (t *Token) Is(name string) bool { return t.Kind == Identifier && t.Text == name }

// Contents returns a String without its quotes, and any other token's text.
func (t Token) Contents() string {
	if t.Kind == String {
		return t.Text[1 : len(t.Text)-1]
	}
	return t.Text
}
