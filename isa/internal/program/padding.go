package program

import (
	"math"
	"math/bits"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
)

// parseSizeAndFill parses an expression and, after a comma, the byte to fill with.
func (a *assembler) parseSizeAndFill() (size syntax.Expr, fill int64, ok bool) {
	if !a.needSection() {
		return size, 0, false
	}
	size, ok = a.ParseExpr()
	ok = ok && (!a.Accept(syntax.Comma) || a.absolute(&fill)) && a.endStatement()
	return size, fill, ok
}

func (a *assembler) parseSpace(string) bool {
	size, fill, ok := a.parseSizeAndFill()
	if ok {
		a.emitSpace(size, fill)
	}
	return ok
}

func (a *assembler) emitSpace(size syntax.Expr, fill int64) {
	if n, known := size.Absolute(); known && n == 0 {
		return
	}
	if a.write("\t.zero\t", size.String()); fill != 0 {
		a.write(",", itoa(int64(int32(fill))))
	}
	a.out.EndLine()
	a.advanceBy(size, 1)
}

func (a *assembler) parseOrg(string) bool {
	offset, fill, ok := a.parseSizeAndFill()
	return ok && a.emitOrg(offset, fill)
}

func (a *assembler) emitOrg(offset syntax.Expr, fill int64) bool {
	a.line(".org ", offset.String(), ", ", itoa(fill&0xff))
	r := a.run()
	if v, ok := offset.Resolve(); ok && (v.Section == r.id || v.Section == 0 && r.anchored) {
		a.advance(v.Offset - r.size)
	} else {
		a.loseTrack()
	}
	return true
}

func (a *assembler) parseFill(string) bool {
	if !a.needSection() {
		return false
	}
	count, ok := a.ParseExpr()
	size, pattern := int64(1), int64(0)
	var sizePos, patternPos syntax.Pos
	if ok && a.Accept(syntax.Comma) {
		sizePos = a.Tok.Pos
		if ok = a.absolute(&size); ok && a.Accept(syntax.Comma) {
			patternPos = a.Tok.Pos
			ok = a.absolute(&pattern)
		}
	}
	if !ok || !a.endStatement() {
		return false
	}
	if size < 0 {
		a.Warning(sizePos, "'.fill' directive with negative size has no effect")
		return true
	}
	if size > 8 {
		a.Warning(sizePos, "'.fill' directive with size greater than 8 has been truncated to 8")
		size = 8
	}
	if uint64(pattern) > math.MaxUint32 && size > 4 {
		a.Warning(patternPos, "'.fill' directive pattern has been truncated to 32-bits")
	}
	a.line("\t.fill\t", count.String(), ", ", itoa(size), ", ", hex(uint64(uint32(pattern))))
	a.advanceBy(count, size)
	return true
}

type alignment struct {
	boundary int64
	hasFill  bool
	fill     int64
	fillSize int64
	// limit is the most padding allowed, or 0 for any.
	limit int64
}

func (a *assembler) parseAlign(directive string) bool {
	al := alignment{fillSize: 1}
	switch directive[len(directive)-1] {
	case 'w':
		al.fillSize = 2
	case 'l', '2':
		al.fillSize = 4
	}
	pos := a.Tok.Pos
	if !a.needSection() {
		return false
	}
	if directive == ".p2align" && a.atEnd() {
		a.Warning(pos, "p2align directive with no operand(s) is ignored")
		return a.endStatement()
	}
	var fillPos, limitPos syntax.Pos
	ok := a.absolute(&al.boundary)
	if ok && a.Accept(syntax.Comma) {
		if al.hasFill = a.Tok.Kind != syntax.Comma; al.hasFill {
			fillPos = a.Tok.Pos
			ok = a.absolute(&al.fill)
		}
		if ok && a.Accept(syntax.Comma) {
			limitPos = a.Tok.Pos
			ok = a.absolute(&al.limit)
		}
	}
	if !ok || !a.endStatement() {
		return false
	}
	// From here on, errors correct the operand and the directive still takes effect.
	al.boundary = a.checkBoundary(al.boundary, pos, strings.HasPrefix(directive, ".p2"))
	if limitPos != 0 && al.limit < 1 {
		a.Error(limitPos, "alignment directive can never be satisfied in this many bytes, ignoring maximum bytes expression")
		al.limit = 0
	} else if limitPos != 0 && al.limit >= al.boundary {
		a.Warning(limitPos, "maximum bytes expression exceeds alignment and has no effect")
		al.limit = 0
	}
	s := a.sections.current
	if al.fill != 0 && s.kind == sectionNoBits {
		a.Warning(fillPos, "ignoring non-zero fill value in BSS section '"+s.name+"'")
		al.fill = 0
	}
	if al.hasFill = al.hasFill || s.flags&flagExecute == 0; !al.hasFill {
		al.fillSize = 1 // code is padded with s_nop
	}
	a.emitAlignment(al)
	return !a.HasError()
}

// checkBoundary returns the alignment in bytes that an operand asks for, or the nearest valid one.
func (a *assembler) checkBoundary(v int64, pos syntax.Pos, isExponent bool) int64 {
	if isExponent {
		if v >= 32 {
			a.Error(pos, "invalid alignment value")
			v = 31
		}
		return 1 << (v & 63)
	}
	if v != 0 && !isPowerOfTwo(v) {
		a.Error(pos, "alignment must be a power of 2")
	}
	exponent := max(bits.Len64(uint64(v))-1, 0)
	if exponent >= 32 {
		a.Error(pos, "alignment must be smaller than 2**32")
		exponent = 31
	}
	return 1 << exponent
}

func (a *assembler) emitAlignment(al alignment) {
	a.write([...]string{1: "\t.p2align\t", 2: ".p2alignw ", 4: ".p2alignl "}[al.fillSize],
		itoa(int64(bits.TrailingZeros64(uint64(al.boundary)))))
	if al.hasFill {
		a.write(", ", hex(uint64(al.fill)&(1<<(8*al.fillSize)-1)))
	} else if al.limit != 0 {
		a.write(", ")
	}
	if al.limit != 0 {
		a.write(", ", itoa(al.limit))
	}
	a.out.EndLine()
	r := a.run()
	if padding := -r.size & (al.boundary - 1); !r.anchored {
		a.loseTrack()
	} else if al.limit == 0 || padding <= al.limit {
		a.advance(padding)
	}
}
