package filecheck

import (
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/filecheck/internal/numeric"
)

// variable is a name that patterns define or use. No name is defined as both kinds.
type variable struct {
	name     string
	isString bool
	number   *numeric.Variable

	value   string // of a string variable
	defined bool   // it has a value now
	// lost reports that, in a run that goes on after failures, its definition failed.
	lost bool

	// For parsing: the latest patterns to use and to define it, and that definition's index.
	usedBy, definedBy *pattern
	definition        int
}

// variables is the state that directives share.
type variables struct {
	byName  map[string]*variable
	numbers numeric.Scope
	setLine func(line int)
	locals  []*variable // the defined ones whose names lack a '$'
}

func (vs *variables) initVariables() {
	vs.byName = map[string]*variable{}
	vs.numbers.IsString = func(name string) bool { return vs.byName[name] != nil && vs.byName[name].isString }
}

func (vs *variables) named(name string) *variable {
	v := vs.byName[name]
	if v == nil {
		v = &variable{name: name}
		vs.byName[name] = v
	}
	return v
}

// declareNumber makes a numeric variable known from here on.
func (vs *variables) declareNumber(number *numeric.Variable) *variable {
	vs.numbers.Declare(number)
	v := vs.named(number.Name)
	v.number = number
	return v
}

func (vs *variables) markDefined(v *variable) {
	if !v.defined && v.name[0] != '$' {
		vs.locals = append(vs.locals, v)
	}
	v.defined, v.lost = true, false
}

// assign gives v the text that its definition matched.
func (vs *variables) assign(v *variable, text string) {
	if v.value = text; v.number != nil {
		v.number.Capture(text)
	}
	vs.markDefined(v)
}

func (vs *variables) clearLocals() {
	for _, v := range vs.locals {
		if v.defined = false; v.number != nil {
			v.number.Clear()
		}
	}
	vs.locals = vs.locals[:0]
}

// defineAll applies the -D flags, and logs all that are bad. @LINE exists only afterwards.
func (vs *variables) defineAll(defines []string, log *logger) bool {
	// Messages point into a listing of the definitions.
	var listing strings.Builder
	offsets := make([]int, len(defines))
	for i, define := range defines {
		listing.WriteString("Global define #" + strconv.Itoa(i+1) + ": ")
		if strings.HasPrefix(define, "#") {
			listing.WriteString(define + " (parsed as: [[")
			define = strings.Replace(define, "=", ":", 1) + "]])"
		}
		offsets[i] = listing.Len()
		listing.WriteString(define + "\n")
	}
	origin := optionSource("Global defines", listing.String())
	ok := true
	for i, define := range defines {
		var errs []numeric.Error
		switch name, value, hasValue := strings.Cut(define, "="); {
		case !hasValue:
			errs = []numeric.Error{{Offset: offsets[i], Message: "missing equal sign in global definition"}}
		case strings.HasPrefix(name, "#"):
			errs = vs.defineNumber(name[1:]+":"+value, offsets[i]+1)
		default:
			errs = vs.defineString(name, value, offsets[i])
		}
		for _, err := range errs {
			if ok = false; err.Offset == nowhere {
				log.plain(err.Message)
			} else {
				log.spacedErrorAt(origin, err.Offset, err.Message)
			}
		}
	}
	line, setLine := vs.numbers.DeclareLine()
	vs.setLine = setLine
	vs.markDefined(vs.declareNumber(line))
	return ok
}

// nowhere is the offset of an error that is printed without a place.
const nowhere = -1

func (vs *variables) defineNumber(text string, offset int) []numeric.Error {
	block, errs := vs.numbers.Parse(numeric.Source{Text: text, Offset: offset})
	if errs != nil {
		return errs
	}
	if block.Defines == nil || !block.HasExpression() {
		return []numeric.Error{{Offset: offset + len(text), Message: "missing operand in expression"}}
	}
	if errs = block.Assign(); errs == nil {
		vs.markDefined(vs.declareNumber(block.Defines))
	}
	for i := range errs {
		errs[i].Offset = nowhere
	}
	return errs
}

func (vs *variables) defineString(text, value string, offset int) []numeric.Error {
	name, err := numeric.Name(text)
	switch {
	case err != nil:
		return []numeric.Error{{Offset: offset + err.Offset, Message: err.Message}}
	case name != text || name[0] == '@':
		return []numeric.Error{{Offset: offset, Message: "invalid name in string variable definition '" + text + "'"}}
	case vs.numbers.Lookup(name) != nil:
		return []numeric.Error{{Offset: offset, Message: numericNameTaken(name)}}
	}
	// Of two definitions the first holds.
	if v := vs.named(name); !v.isString {
		v.isString = true
		vs.assign(v, value)
	}
	return nil
}

func numericNameTaken(name string) string {
	return "numeric variable with name '" + name + "' already exists"
}
