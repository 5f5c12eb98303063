package program

import (
	"github.com/wavecheck/wavecheck/isa/internal/listing"
	"github.com/wavecheck/wavecheck/isa/internal/syntax"
)

func (a *assembler) parseInstruction(mnemonic syntax.Token) bool {
	if a.Memo != nil {
		if r := a.recall(mnemonic.Pos); r != nil {
			a.Accept(syntax.EndOfStatement)
			e := listing.Entry{Code: r.result[:r.size], Text: r.result[r.size:]}
			return a.list(&e, mnemonic.Pos, mnemonic.Pos+syntax.Pos(r.end))
		}
		a.Memo.registers = registerEnds{}
	}
	contacts := a.Contacts
	in := a.encoder.Assemble(a.Parser, mnemonic)
	if in != nil && a.Memo != nil && a.Contacts == contacts {
		a.remember(in, mnemonic.Pos)
	}
	end := a.PrevEnd()
	if a.Accept(syntax.EndOfStatement); in == nil {
		return false
	}
	e := listing.Entry{Inst: in, Fixups: in.Fixups()}
	if a.ShowEncoding || a.Collector != nil {
		a.code = in.AppendBytes(a.code[:0])
		e.Code = a.code
	}
	return a.list(&e, mnemonic.Pos, end)
}

// list writes and places the instruction that the text from start to end gave.
func (a *assembler) list(e *listing.Entry, start, end syntax.Pos) bool {
	if a.out.Instruction(e, a.ShowEncoding); a.Collector != nil {
		e.Source, e.Expanded = a.origin(start, end), a.BufferAt(start) != a.main
		a.place(e)
	}
	return !a.HasError()
}
