package main

import (
	"fmt"
	"strconv"
	"strings"
)

// featureName returns a feature's Go name. One that starts with a digit gets the prefix Has.
func featureName(word string) string {
	if word[0] <= '9' {
		return "Has" + camel(word)
	}
	return camel(word)
}

func (m *model) emitGPUs() []byte {
	s := newSource("target")
	s.constants("", "Feature", "iota", "NumFeatures", m.features.items, featureName)
	s.array("featureNames", "string", each(m.features.items, strconv.Quote))
	s.array("implications", "implication", each(m.implies, func(rule [2]string) string {
		return "{" + featureName(rule[0]) + ", " + featureName(rule[1]) + "}"
	}))
	s.printf("// GPUs lists every GPU, oldest group first.")
	s.array("GPUs", "GPU", each(m.gpus, func(g gpu) string {
		return fmt.Sprintf("{%q, %q, %q, %q, %s, Features%s}", g.names[0], strings.Join(g.names[1:], ","), g.group, g.products,
			strings.Join(g.version, ", "), setLiteral(&m.features, func(f string) bool { return g.features[f] }))
	}))
	return s.finish()
}

func (m *model) emitWords() []byte {
	s := newSource("table")
	s.constants("Role", "Role", "iota", "NumRoles", m.roles.items, camel)
	s.array("roleNames", "string", each(m.roles.items, strconv.Quote))
	s.constants("Notation", "Notation", "iota", "NumNotations", m.notations.items, camel)
	s.constants("Flag", "Flag", "1 << iota", "NumFlags", m.flags.items, camel)
	s.constants("Trait", "Trait", "iota", "NumTraits", m.traits.items, camel)

	s.constants("Reg", "Named", "iota", "NumNamed", each(m.registers, func(r register) string { return r.names[0] }), camel)
	s.array("namedRegisters", "NamedInfo", each(m.registers, func(r register) string {
		return fmt.Sprintf("{%q, %q, %d, %d, %t, %d}", r.names[0], strings.Join(r.names[1:], ""), r.code, r.dwords, r.value, r.needs)
	}))
	s.constants("Class", "Class", "iota", "NumClasses", each(m.classes, func(c class) string { return c.name }), camel)
	s.array("classes", "ClassInfo", each(m.classes, func(c class) string {
		var named uint64
		for i, r := range m.registers {
			if c.members[r.names[0]] {
				named |= 1 << i
			}
		}
		properties := each(classProperties, func(p string) string { return strconv.FormatBool(c.members[p]) })
		return fmt.Sprintf("{%q, %#x, %d, %s}", c.name, named, c.dwords, strings.Join(properties, ", "))
	}))
	return s.finish()
}
