package syntax

// The short ways through what operands are nearly always written as. Each does just what reading token by
// token would, and leaves any other spelling for that.

// AcceptInteger consumes an integer that is plainly a whole expression. It is the short way through ParseExpr.
func (p *Parser) AcceptInteger() (int64, bool) {
	if p.Tok.Kind != Integer {
		return 0, false
	}
	if c := p.lex.byteAt(p.lex.at); c != ',' && c != ']' && c != ':' && c != '\n' {
		return 0, false
	}
	value := p.Tok.Int
	p.Next()
	return value, true
}

// NextKind is Peek(1).Kind.
func (p *Parser) NextKind() Kind {
	if c := p.lex.byteAt(p.lex.at); c == ',' || c == ':' || c == '[' || c == '(' {
		return oneByteKind[c]
	}
	return p.Peek(1).Kind
}

// AcceptWordAnd consumes an identifier and the token after it, as in "offset:" or "hwreg(".
func (p *Parser) AcceptWordAnd(word string, next Kind) bool {
	if !p.Tok.Is(word) || p.NextKind() != next {
		return false
	}
	p.Next()
	p.Next()
	return true
}

// List is the numbers of a list in square brackets.
type List struct {
	Numbers [8]uint16
	Count   int
	end     int
}

// PeekList reads the list that Tok opens, if it is only decimal numbers below 1,000 with a separator between
// them, as in [0,1,2,3] or [4:7]. Otherwise its Count is 0.
func (p *Parser) PeekList(separator byte) (list List) {
	if p.Tok.Kind != LBrac {
		return list
	}
	text, at := p.lex.text, p.lex.at
	for count := range list.Numbers {
		start, number := at, uint16(0)
		for ; at < len(text) && text[at]-'0' < 10; at++ {
			number = number*10 + uint16(text[at]-'0')
		}
		if digits := at - start; digits == 0 || digits > 3 || digits > 1 && text[start] == '0' || at == len(text) {
			break
		}
		list.Numbers[count] = number
		if at++; text[at-1] == ']' {
			list.Count, list.end = count+1, at
		}
		if text[at-1] != separator {
			break
		}
	}
	return list
}

// SkipList consumes the list that PeekList has just read.
func (p *Parser) SkipList(list *List) {
	p.peeked = false
	p.lex.emit(&p.Tok, RBrac, list.end-1, list.end)
	p.Next()
}
