package main

import (
	"io/fs"
	"slices"
	"strings"
)

// model is everything that the tables say.
type model struct {
	data fs.FS

	features   pool[string]
	implies    [][2]string
	gpus       []gpu
	families   [][2]string       // a folder and its condition
	shorthands map[string]string // for needs=
	conditions pool[string]

	registers []register
	classes   []class

	roles, notations, flags, traits pool[string]
	modifiers                       map[string]string

	forms   []form
	aliases []alias
	// formerNames pairs each name in a formerly= with its row's.
	formerNames [][2]string
}

type gpu struct {
	names           []string
	version         []string
	group, products string
	features        map[string]bool
}

type register struct {
	names        []string
	code, dwords int
	value        bool
	needs        int
}

type class struct {
	name    string
	dwords  int
	members map[string]bool
}

func (m *model) loadGPUs() {
	m.shorthands = map[string]string{}
	m.conditions.add("")
	sets := map[string][]string{}
	var enable func(l line, on map[string]bool, name string)
	enable = func(l line, on map[string]bool, name string) {
		if members, ok := sets[name]; ok {
			for _, member := range members {
				enable(l, on, member)
			}
			return
		}
		on[m.feature(l, name)] = true
		for _, rule := range m.implies {
			if rule[0] == name {
				enable(l, on, rule[1])
			}
		}
	}
	group := ""
	for _, l := range readLines(m.data, "gpus.txt") {
		l.need(2)
		switch name, rest := l.words[1], l.words[2:]; l.words[0] {
		case "features":
			for _, feature := range l.words[1:] {
				m.features.add(feature)
			}
		case "implies":
			for _, implied := range rest {
				m.implies = append(m.implies, [2]string{m.feature(l, name), m.feature(l, implied)})
			}
		case "family":
			m.families = append(m.families, [2]string{name, strings.Join(rest, ",")})
		case "condition":
			m.shorthands[name] = strings.Join(rest, ",")
		case "set":
			sets[name] = rest
		case "group":
			group = strings.Join(l.words[1:], " ")
		case "gpu":
			l.need(4)
			features, products, _ := strings.Cut(strings.Join(rest[1:], " "), " | ")
			g := gpu{strings.Split(name, ","), strings.Split(rest[0], "."), group, products, map[string]bool{}}
			if len(g.version) != 3 {
				l.fail("expected a version such as 9.0.6")
			}
			for feature := range strings.FieldsSeq(features) {
				enable(l, g.features, feature)
			}
			m.gpus = append(m.gpus, g)
		default:
			l.fail("unknown keyword %q", l.words[0])
		}
	}
}

func (m *model) feature(l line, name string) string {
	if !m.features.has(name) {
		l.fail("unknown feature %q", name)
	}
	return name
}

// condition returns the number of the condition that all the needs make up.
func (m *model) condition(l line, needs ...string) int {
	var clauses []string
	for clause := range strings.SplitSeq(strings.Join(needs, ","), ",") {
		if long, ok := m.shorthands[clause]; ok {
			clauses = append(clauses, strings.Split(long, ",")...)
		} else if clause != "" {
			clauses = append(clauses, clause)
		}
	}
	for _, clause := range clauses {
		for term := range strings.SplitSeq(clause, "/") {
			m.feature(l, strings.TrimPrefix(term, "!"))
		}
	}
	slices.Sort(clauses)
	return m.conditions.add(strings.Join(slices.Compact(clauses), ","))
}

func (m *model) loadRegisters() {
	m.classes = []class{{}}
	for _, l := range readLines(m.data, "registers.txt") {
		l.need(4)
		switch l.words[0] {
		case "register":
			r := register{names: strings.Split(l.words[1], ","), code: l.integer(l.words[2]), dwords: l.integer(l.words[3])}
			for _, word := range l.words[4:] {
				if needs, ok := strings.CutPrefix(word, "needs="); ok {
					r.needs = m.condition(l, needs)
				} else if r.value = word == "value"; !r.value {
					l.fail("unknown attribute %q", word)
				}
			}
			m.registers = append(m.registers, r)
		case "class":
			for _, name := range expandBraces(l.words[1]) {
				m.classes = append(m.classes, m.parseClass(l, name))
			}
		default:
			l.fail("unknown keyword %q", l.words[0])
		}
	}
}

var classProperties = []string{"sgpr", "ttmp", "vgpr", "agpr", "half", "lo128", "mask"}

func (m *model) parseClass(l line, name string) class {
	c := class{name, l.integer(l.words[2]), map[string]bool{}}
	if parts := strings.Split(name, "_"); c.dwords == 0 && len(parts) > 1 {
		c.dwords = l.integer(parts[1]) / 32
	}
	for _, word := range l.words[3:] {
		member, removed := strings.CutPrefix(word, "-")
		isRegister := slices.ContainsFunc(m.registers, func(r register) bool { return r.names[0] == member })
		if base := m.classIndex(member); base > 0 {
			for inherited, in := range m.classes[base].members {
				c.members[inherited] = c.members[inherited] || in
			}
		} else if isRegister || slices.Contains(classProperties, member) {
			c.members[member] = !removed
		} else {
			l.fail("unknown member %q", member)
		}
	}
	return c
}

func (m *model) classIndex(name string) int {
	return slices.IndexFunc(m.classes, func(c class) bool { return c.name == name })
}

func (m *model) loadNotations() {
	m.modifiers = map[string]string{}
	m.roles.add("")
	m.notations.add("")
	pools := map[string]*pool[string]{"role": &m.roles, "notation": &m.notations, "flag": &m.flags, "trait": &m.traits}
	for _, file := range glob(m.data, "notations/*.txt") {
		for _, l := range readLines(m.data, file) {
			l.need(2)
			if words, ok := pools[l.words[0]]; ok {
				for _, word := range l.words[1:] {
					words.add(word)
				}
				continue
			}
			if l.words[0] != "modifier" {
				l.fail("unknown keyword %q", l.words[0])
			}
			l.need(3)
			if kind, ok := m.modifiers[l.words[1]]; ok && kind != l.words[2] {
				l.fail("modifier %s is already %s", l.words[1], kind)
			}
			m.roles.add(l.words[1])
			m.modifiers[l.words[1]] = l.words[2]
		}
	}
}
