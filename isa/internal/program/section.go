package program

import (
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
)

// The flags and types of ELF sections.
const (
	flagWrite     = 0x1
	flagAlloc     = 0x2
	flagExecute   = 0x4
	flagMerge     = 0x10
	flagStrings   = 0x20
	flagLinkOrder = 0x80
	flagGroup     = 0x200
	flagTLS       = 0x400
	flagRetain    = 0x200000
	flagExclude   = 0x80000000

	sectionProgBits  = 1
	sectionNote      = 7
	sectionNoBits    = 8
	sectionCallGraph = 0x6fff4c0f
)

// sectionFlags is in the order of the listing.
var sectionFlags = [...]struct {
	letter byte
	bit    uint32
}{
	{'a', flagAlloc}, {'e', flagExclude}, {'x', flagExecute}, {'w', flagWrite}, {'M', flagMerge},
	{'S', flagStrings}, {'T', flagTLS}, {'o', flagLinkOrder}, {'G', flagGroup}, {'R', flagRetain},
}

var sectionTypes = [...]struct {
	name string
	kind uint32
}{
	{"progbits", sectionProgBits}, {"note", sectionNote}, {"nobits", sectionNoBits},
	{"init_array", 14}, {"fini_array", 15}, {"preinit_array", 16}, {"unwind", 0x70000001},
	{"llvm_odrtab", 0x6fff4c00}, {"llvm_linker_options", 0x6fff4c01}, {"llvm_dependent_libraries", 0x6fff4c04},
	{"llvm_sympart", 0x6fff4c05}, {"llvm_call_graph_profile", 0x6fff4c09}, {"llvm_bb_addr_map", 0x6fff4c0a},
	{"llvm_offloading", 0x6fff4c0b}, {"llvm_lto", 0x6fff4c0c}, {"llvm_jt_sizes", 0x6fff4c0d},
	{"llvm_cfi_jump_table", 0x6fff4c0e}, {"llvm_call_graph", sectionCallGraph},
}

// sectionKey is what tells one section from another.
type sectionKey struct {
	name, group string
	linkedTo    *syntax.Symbol
	unique      string // the number, if it has one
}

type section struct {
	sectionKey
	kind, flags uint32
	entrySize   int64
	comdat      bool
}

// subsection is a place that statements add to.
type subsection struct {
	*section
	number int64
}

type sections struct {
	byKey             map[sectionKey]*section
	labelled          map[string]bool
	current, previous subsection
	stack             [][2]subsection
	listed            bool // the first switch is listed even if it changes nothing
}

// get returns the section with the key of s, and makes it from s if it is new.
func (t *sections) get(s section) *section {
	if known := t.byKey[s.sectionKey]; known != nil {
		return known
	}
	if s.sectionKey == (sectionKey{name: s.name}) {
		predefine(&s)
	}
	t.byKey[s.sectionKey] = &s
	return &s
}

func isOneOf(word, words string) bool {
	for candidate := range strings.FieldsSeq(words) {
		if word == candidate {
			return true
		}
	}
	return false
}

// predefine gives s the attributes that it has from the start in llvm-mc, if it is such a section.
func predefine(s *section) {
	set := func(kind, flags uint32, entrySize int64) { s.kind, s.flags, s.entrySize = kind, flags, entrySize }
	switch s.name {
	case ".text", ".data", ".bss", ".rodata", ".tdata", ".tbss", ".data.rel.ro":
		set(defaultType(s.name), defaultFlags(s.name), 0)
	case ".eh_frame", ".gcc_except_table", ".llvm_faultmaps", ".llvm_stackmaps":
		set(sectionProgBits, flagAlloc, 0)
	case ".rodata.cst4", ".rodata.cst8", ".rodata.cst16", ".rodata.cst32":
		size, _ := parseUnsigned(strings.TrimPrefix(s.name, ".rodata.cst"))
		set(sectionProgBits, flagAlloc|flagMerge, int64(size))
	case ".debug_str", ".debug_line_str":
		set(sectionProgBits, flagMerge|flagStrings, 1)
	case ".debug_str.dwo":
		set(sectionProgBits, flagExclude|flagMerge|flagStrings, 1)
	case ".llvm.callgraph":
		set(sectionCallGraph, 0, 0)
	case ".sframe":
		set(0x6ffffff4, flagAlloc, 0)
	case ".apple_names", ".apple_namespaces", ".apple_objc", ".apple_types", ".llvm_stats", ".pseudo_probe",
		".pseudo_probe_desc", ".stack_sizes":
		set(sectionProgBits, 0, 0)
	}
	if rest, isDebug := strings.CutPrefix(s.name, ".debug_"); isDebug {
		const split = "abbrev info line loc loclists macinfo macro rnglists str_offsets "
		if base, isSplit := strings.CutSuffix(rest, ".dwo"); isSplit && isOneOf(base, split+"types") {
			set(sectionProgBits, flagExclude, 0)
		} else if isOneOf(rest, split+"addr aranges cu_index frame gnu_pubnames gnu_pubtypes names pubnames pubtypes ranges tu_index") {
			set(sectionProgBits, 0, 0)
		}
	}
}

// inFamily reports whether name is family or starts with it and a dot.
func inFamily(name, family string) bool {
	rest, ok := strings.CutPrefix(name, family)
	return ok && (rest == "" || rest[0] == '.')
}

func defaultFlags(name string) uint32 {
	switch {
	case inFamily(name, ".rodata") || name == ".rodata1":
		return flagAlloc
	case inFamily(name, ".text") || name == ".init" || name == ".fini":
		return flagAlloc | flagExecute
	case inFamily(name, ".data") || name == ".data1" || inFamily(name, ".bss") ||
		inFamily(name, ".init_array") || inFamily(name, ".fini_array") || inFamily(name, ".preinit_array"):
		return flagAlloc | flagWrite
	case inFamily(name, ".tdata") || inFamily(name, ".tbss"):
		return flagAlloc | flagWrite | flagTLS
	}
	return 0
}

func defaultType(name string) uint32 {
	switch {
	case strings.HasPrefix(name, ".note"):
		return sectionNote
	case inFamily(name, ".bss") || inFamily(name, ".tbss"):
		return sectionNoBits
	}
	for _, t := range sectionTypes {
		if strings.HasSuffix(t.name, "_array") && inFamily(name, "."+t.name) {
			return t.kind
		}
	}
	return sectionProgBits
}

func (t *sections) standard(name string) *section {
	return t.get(section{sectionKey: sectionKey{name: name}})
}

func (a *assembler) startSections() {
	a.sections.byKey, a.sections.labelled = map[sectionKey]*section{}, map[string]bool{}
	if !a.NoInitialSection {
		a.startText()
	}
}

func (a *assembler) startText() {
	a.sections.current.section = a.sections.standard(".text")
	a.labelSection()
}

// labelSection makes the name of the current section a label for its start.
func (a *assembler) labelSection() {
	t, name := &a.sections, a.sections.current.name
	if t.labelled[name] {
		return
	}
	t.labelled[name] = true
	if s := a.Symbols.Get(name); s.Defined() {
		a.reportPlain(0, "invalid symbol redefinition")
	} else {
		a.Symbols.SetLabel(s, a.here())
	}
}

// needSection fails the first statement that has no section to go in.
func (a *assembler) needSection() bool {
	if a.sections.current.section != nil {
		return true
	}
	a.startText()
	return a.Fail("expected section directive before assembly directive")
}

func (a *assembler) switchSection(s *section, number int64) {
	t := &a.sections
	t.previous, t.current = t.current, subsection{s, number}
	if a.labelSection(); t.current != t.previous || !t.listed {
		a.listSection()
	}
}

func (a *assembler) pushSection() {
	t := &a.sections
	t.stack = append(t.stack, [2]subsection{t.current, t.previous})
}

func (a *assembler) popSection() bool {
	t := &a.sections
	last := len(t.stack) - 1
	if last < 0 {
		return false
	}
	t.current, t.previous, t.stack = t.stack[last][0], t.stack[last][1], t.stack[:last]
	if t.current.section != nil {
		a.listSection()
	}
	return true
}

func (a *assembler) listSection() {
	s := a.sections.current
	a.sections.listed = true
	if s.unique == "" && isOneOf(s.name, ".text .data .hsatext .hsadata_global_agent .hsadata_global_program .hsarodata_readonly_agent") {
		if a.write("\t", s.name); s.number != 0 {
			a.write("\t", itoa(s.number))
		}
		a.write("\n")
		return
	}
	a.write("\t.section\t", sectionName(s.name), `,"`)
	for _, flag := range sectionFlags {
		if s.flags&flag.bit != 0 {
			a.out.Text = append(a.out.Text, flag.letter)
		}
	}
	kind := hex(uint64(s.kind))
	for _, t := range sectionTypes {
		if t.kind == s.kind {
			kind = t.name
		}
	}
	if a.write(`",@`, kind); s.entrySize != 0 {
		a.write(",", itoa(int64(uint32(s.entrySize))))
	}
	if s.linkedTo != nil {
		a.write(",", sectionName(s.linkedTo.Name))
	} else if s.flags&flagLinkOrder != 0 {
		a.write(",0")
	}
	if s.flags&flagGroup != 0 {
		if a.write(",", sectionName(s.group)); s.comdat {
			a.write(",comdat")
		}
	}
	if s.unique != "" {
		a.write(",unique,", s.unique)
	}
	if a.write("\n"); s.number != 0 {
		a.write("\t.subsection\t", itoa(s.number), "\n")
	}
}

// sectionName quotes a name that needs it. Escapes in it stay as they were written.
func sectionName(name string) string {
	if wordEnd(name, 0) == len(name) && !strings.Contains(name, "$") {
		return name
	}
	text := []byte{'"'}
	for i := 0; i < len(name); i++ {
		if name[i] == '\\' && i+1 < len(name) {
			text, i = append(text, '\\'), i+1
		} else if name[i] == '"' || name[i] == '\\' {
			text = append(text, '\\')
		}
		text = append(text, name[i])
	}
	return string(append(text, '"'))
}
