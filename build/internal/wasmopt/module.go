package wasmopt

import (
	"encoding/binary"
	"errors"
	"slices"
)

const header = "\x00asm\x01\x00\x00\x00"

// The sections that are read.
const (
	customSection    = 0
	importSection    = 2
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12
)

type section struct {
	id   int
	body []byte
}

type module struct {
	sections []section
	// imports counts the imported functions, whose indexes come first.
	imports   int
	functions []*function
}

func (m *module) section(id int) *section {
	if i := slices.IndexFunc(m.sections, func(s section) bool { return s.id == id }); i >= 0 {
		return &m.sections[i]
	}
	return nil
}

// function returns the function with a name, or nil.
func (m *module) function(name string) *function {
	if i := slices.IndexFunc(m.functions, func(f *function) bool { return f.name == name }); i >= 0 {
		return m.functions[i]
	}
	return nil
}

func readModule(wasm []byte) (*module, error) {
	m, r := &module{}, reader{rest: wasm}
	if string(r.take(len(header))) != header {
		return nil, errLayout
	}
	for len(r.rest) > 0 && !r.failed {
		m.sections = append(m.sections, section{r.number(), r.vector()})
	}
	if r.failed || m.section(importSection) == nil || m.section(codeSection) == nil || m.section(dataSection) == nil || m.section(dataCountSection) != nil {
		return nil, errLayout
	}
	return m, nil
}

// custom returns what follows the name of a custom section, or nil.
func (m *module) custom(name string) []byte {
	for _, s := range m.sections {
		if r := (reader{rest: s.body}); s.id == customSection && string(r.vector()) == name {
			return r.rest
		}
	}
	return nil
}

func (m *module) readFunctions() error {
	m.imports = (&reader{rest: m.section(importSection).body}).number() // Go imports only functions
	r := reader{rest: m.section(codeSection).body}
	for count := r.number(); count > 0 && !r.failed; count-- {
		f, err := decodeFunction(r.vector())
		if err != nil {
			return err
		}
		m.functions = append(m.functions, f)
	}
	if r.failed {
		return errLayout
	}
	return m.readNames()
}

func (m *module) readNames() error {
	const functionNames = 1
	r := reader{rest: m.custom("name")}
	if r.number() != functionNames {
		return errors.New("the wasm module has no function names: link it without -s")
	}
	r = reader{rest: r.vector()}
	for count := r.number(); count > 0 && !r.failed; count-- {
		if index, name := r.number()-m.imports, r.vector(); 0 <= index && index < len(m.functions) {
			m.functions[index].name = string(name)
		}
	}
	return nil
}

func (m *module) encodeFunctions() []byte {
	body := binary.AppendUvarint(nil, uint64(len(m.functions)))
	for _, f := range m.functions {
		body = appendVector(body, f.encode())
	}
	return body
}

func (m *module) encode() []byte {
	wasm := []byte(header)
	for _, s := range m.sections {
		wasm = appendVector(append(wasm, byte(s.id)), s.body)
	}
	return wasm
}
