package program

import (
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
)

// maxFileNumber bounds .file numbers, since each one left out below it is an error.
const maxFileNumber = 1 << 16

// debugInfo is what the DWARF directives have said so far.
type debugInfo struct {
	files        []string // by number; "" where unassigned
	root         sourceFile
	hasRoot      bool
	withMD5      bool
	withoutMD5   bool
	warnedMD5    bool
	notStatement bool       // the last .loc had is_stmt 0
	frames       []*section // where each open .cfi_startproc is
}

type sourceFile struct {
	directory, name string
	md5, source     string // as listed, with their keywords
}

func debugDirective(name string) handler {
	switch name {
	case ".file":
		return (*assembler).parseFile
	case ".loc":
		return (*assembler).parseLoc
	case ".loc_label":
		return (*assembler).parseLocLabel
	case ".line":
		return func(a *assembler, _ string) bool { a.Accept(syntax.Integer); return a.endStatement() }
	}
	return frameDirective(name)
}

func (a *assembler) parseFile(string) bool {
	number := int64(-1)
	if t := a.Tok; a.Accept(syntax.Integer) {
		if number = t.Int; number < 0 {
			return a.Fail("negative file number")
		}
		if number > maxFileNumber {
			return a.FailAt(t.Pos, "file number is above the limit of "+strconv.Itoa(maxFileNumber))
		}
	}
	var f sourceFile
	if !a.parseFileOperands(&f, number >= 0) {
		return false
	}
	d := &a.debug
	switch {
	case number < 0:
		return true
	case number == 0:
		d.root, d.hasRoot = f, true
		d.noteMD5(f)
		a.listFile(0, f)
	case !a.addFile(int(number), f):
		return a.FailAt(a.statement, "file number already allocated")
	}
	if d.withMD5 && d.withoutMD5 && !d.warnedMD5 && len(d.files) > 0 {
		d.warnedMD5 = true
		return a.warn(a.statement, "inconsistent use of MD5 checksums")
	}
	return true
}

func (a *assembler) parseFileOperands(f *sourceFile, numbered bool) (ok bool) {
	const unexpected = "unexpected token in '.file' directive"
	needNumber := func(what string) bool { return numbered || a.Fail(what+" specified, but no file number") }
	if f.name, ok = a.parseString(); ok && a.Tok.Kind == syntax.String {
		if f.directory = f.name; !needNumber("explicit path") {
			return false
		}
		f.name, ok = a.parseString()
	}
	for ok && !a.Accept(syntax.EndOfStatement) {
		keyword := a.Tok.Text
		switch {
		case !a.Expect(syntax.Identifier, unexpected):
			return false
		case keyword == "md5":
			if !needNumber("MD5 checksum") {
				return false
			}
			var high, low uint64
			high, low, ok = a.parseOcta()
			f.md5 = " md5 0x" + paddedHex(high) + paddedHex(low)
		case keyword == "source" && !needNumber("source"):
			return false
		case keyword == "source" && a.Tok.Kind == syntax.String:
			f.source, ok = a.parseString()
			f.source = " source " + quote(f.source)
		default:
			return a.Fail(unexpected)
		}
	}
	return ok
}

func paddedHex(v uint64) string {
	digits := strconv.FormatUint(v, 16)
	return strings.Repeat("0", 16-len(digits)) + digits
}

func (d *debugInfo) noteMD5(f sourceFile) {
	d.withMD5, d.withoutMD5 = d.withMD5 || f.md5 != "", d.withoutMD5 || f.md5 == ""
}

// addFile enters a file in the line table. It is listed only if the table grows.
func (a *assembler) addFile(number int, f sourceFile) bool {
	d := &a.debug
	if f.name == "" {
		f.directory, f.name = "", "<stdin>"
	}
	if f.directory == d.root.directory {
		f.directory = ""
	}
	if len(d.files) == 0 {
		d.noteMD5(f)
	}
	if d.hasRoot && f.name == d.root.name && f.md5 == d.root.md5 {
		return true
	}
	grows := number >= len(d.files)
	if grows {
		d.files = append(d.files, make([]string, number+1-len(d.files))...)
	}
	if d.files[number] != "" {
		return false
	}
	if slash := strings.LastIndexByte(f.name, '/'); f.directory == "" && slash >= 0 && slash+1 < len(f.name) {
		if f.directory, f.name = strings.TrimRight(f.name[:slash], "/"), f.name[slash+1:]; f.directory == "" {
			f.directory = "/"
		}
	}
	d.files[number] = f.name
	if d.noteMD5(f); grows {
		a.listFile(number, f)
	}
	return true
}

func (a *assembler) listFile(number int, f sourceFile) {
	if a.write("\t.file\t", strconv.Itoa(number), " "); f.directory != "" {
		a.write(quote(f.directory), " ")
	}
	a.line(quote(f.name), f.md5, f.source)
}

func (a *assembler) checkFileNumbers() {
	for number, name := range a.debug.files {
		if number > 0 && name == "" {
			a.reportNow(a.Tok.Pos, "unassigned file number: "+strconv.Itoa(number)+" for .file directives")
		}
	}
}

// location is the options of one .loc.
type location struct {
	basicBlock, prologueEnd, epilogueBegin, notStatement bool
	isa, discriminator                                   int64
}

func (a *assembler) parseLoc(string) bool {
	var file int64
	pos, d := a.Tok.Pos, &a.debug
	switch {
	case !a.integer(&file, "expected integer"):
		return false
	case file < 1 && !d.hasRoot:
		return a.FailAt(pos, "file number less than one in '.loc' directive")
	case file != 0 && (uint64(file) >= uint64(len(d.files)) || d.files[file] == ""):
		return a.FailAt(pos, "unassigned file number in '.loc' directive")
	}
	place := [2]string{"0", "0"}
	for i, what := range [...]string{"line number", "column position"} {
		if a.Tok.Kind == syntax.Integer {
			if a.Tok.Int < 0 {
				return a.Fail(what + " less than zero in '.loc' directive")
			}
			place[i] = itoa(int64(uint32(a.Tok.Int)))
			a.Next()
		}
	}
	l := location{notStatement: d.notStatement}
	for !a.Accept(syntax.EndOfStatement) {
		if !a.parseLocOption(&l) {
			return false
		}
	}
	a.write("\t.loc\t", itoa(file), " ", place[0], " ", place[1])
	a.listLocOptions(l)
	d.notStatement = l.notStatement
	a.out.PadToComment()
	a.line(":", place[0], ":", place[1])
	return true
}

func (a *assembler) listLocOptions(l location) {
	for _, option := range [...]struct {
		given bool
		text  string
	}{
		{l.basicBlock, " basic_block"}, {l.prologueEnd, " prologue_end"}, {l.epilogueBegin, " epilogue_begin"},
		{l.notStatement && !a.debug.notStatement, " is_stmt 0"}, {!l.notStatement && a.debug.notStatement, " is_stmt 1"},
	} {
		if option.given {
			a.write(option.text)
		}
	}
	if isa := uint32(l.isa); isa != 0 {
		a.write(" isa ", itoa(int64(isa)))
	}
	if discriminator := uint32(l.discriminator); discriminator != 0 {
		a.write(" discriminator ", itoa(int64(discriminator)))
	}
}

func (a *assembler) parseLocOption(l *location) bool {
	pos := a.Tok.Pos
	name, ok := a.name("unexpected token in '.loc' directive")
	if !ok {
		return false
	}
	switch name {
	case "basic_block":
		l.basicBlock = true
	case "prologue_end":
		l.prologueEnd = true
	case "epilogue_begin":
		l.epilogueBegin = true
	case "discriminator":
		return a.absolute(&l.discriminator)
	case "is_stmt", "isa":
		return a.parseLocValue(l, name)
	default:
		return a.FailAt(pos, "unknown sub-directive in '.loc' directive")
	}
	return true
}

func (a *assembler) parseLocValue(l *location, name string) bool {
	pos := a.Tok.Pos
	e, ok := a.ParseExpr()
	if !ok {
		return false
	}
	wide, known := e.Absolute()
	switch v := int32(wide); {
	case name == "isa" && !known:
		return a.FailAt(pos, "isa number not a constant value")
	case name == "isa":
		l.isa = int64(v)
		return v >= 0 || a.FailAt(pos, "isa number less than zero")
	case !known:
		return a.FailAt(pos, "is_stmt value not the constant value of 0 or 1")
	default:
		l.notStatement = v == 0
		return v == 0 || v == 1 || a.FailAt(pos, "is_stmt value not 0 or 1")
	}
}

func (a *assembler) parseLocLabel(string) bool {
	name, ok := a.name("expected identifier")
	if !ok || !a.endStatement() {
		return false
	}
	a.defineLabel(a.Symbols.Temporary())
	a.line(".loc_label\t", name)
	return true
}
