// Package metadata reads, checks and prints the YAML in a program's HSA and PAL metadata.
//
// llvm-mc turns that YAML into a MessagePack document and prints it back, so keys come
// out sorted and scalars in one spelling. No YAML library reproduces that printing, and
// none fits the page's download, so the subset of YAML that such documents use is read here.
package metadata

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// kind is a node's type. Keys of different kinds sort in this order.
type kind uint8

const (
	kindInt kind = iota
	kindUint
	kindNil
	kindBool
	kindFloat
	kindString
	kindArray
	kindMap
)

// Node is a value in a document.
type Node struct {
	kind kind
	// bits holds any number, or a boolean as 0 or 1.
	bits    uint64
	text    string
	items   []*Node
	entries []entry // sorted by key
}

type entry struct{ key, value *Node }

func newString(text string) *Node { return &Node{kind: kindString, text: text} }

func newUint(v uint64) *Node { return &Node{kind: kindUint, bits: v} }

func compareKeys(a, b *Node) int {
	switch {
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.kind == kindString:
		return strings.Compare(a.text, b.text)
	case a.kind == kindInt:
		return cmp.Compare(int64(a.bits), int64(b.bits))
	case a.kind == kindFloat:
		return cmp.Compare(math.Float64frombits(a.bits), math.Float64frombits(b.bits))
	}
	return cmp.Compare(a.bits, b.bits)
}

// sortEntries orders a map. Of equal keys the last is kept.
func (n *Node) sortEntries() {
	slices.Reverse(n.entries)
	slices.SortStableFunc(n.entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	n.entries = slices.CompactFunc(n.entries, func(a, b entry) bool { return compareKeys(a.key, b.key) == 0 })
}

func (n *Node) search(name string) (int, bool) {
	return slices.BinarySearchFunc(n.entries, newString(name), func(e entry, key *Node) int { return compareKeys(e.key, key) })
}

// find returns a map's value for a name, or nil.
func (n *Node) find(name string) *Node {
	if i, found := n.search(name); found {
		return n.entries[i].value
	}
	return nil
}

// as empties the node unless it is of kind k already, and returns it.
func (n *Node) as(k kind) *Node {
	if n.kind != k {
		*n = Node{kind: k}
	}
	return n
}

// member returns a map's value for a name, and adds it if it is missing.
func (n *Node) member(name string) *Node {
	i, found := n.as(kindMap).search(name)
	if !found {
		n.entries = slices.Insert(n.entries, i, entry{newString(name), &Node{}})
	}
	return n.entries[i].value
}

// splitInteger returns the base and the digits of the number that starts text.
func splitInteger(text string) (base int, digits string) {
	switch {
	case len(text) < 2 || text[0] != '0':
	case text[1]|0x20 == 'x':
		return 16, text[2:]
	case text[1]|0x20 == 'b':
		return 2, text[2:]
	case text[1] == 'o':
		return 8, text[2:]
	case text[1]-'0' < 10:
		return 8, text[1:]
	}
	return 10, text
}

func parseInteger(text string) (Node, bool) {
	magnitude, negative := strings.CutPrefix(text, "-")
	base, digits := splitInteger(magnitude)
	if digits == "" || digits[0]-'0' > 9 && base != 16 {
		return Node{}, false
	}
	v, err := strconv.ParseUint(digits, base, 64)
	if negative {
		return Node{kind: kindInt, bits: -v}, err == nil && v <= 1<<63
	}
	return Node{kind: kindUint, bits: v}, err == nil
}

// parseFloat takes what C's strtod takes whole, which includes the empty text.
func parseFloat(text string) (Node, bool) {
	if text == "" {
		return Node{kind: kindFloat}, true
	}
	text = strings.TrimLeft(text, " \t\n\r")
	if strings.Contains(text, "_") {
		return Node{}, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	v, err := strconv.ParseFloat(text, 64)
	return Node{kind: kindFloat, bits: math.Float64bits(v)}, err == nil || math.IsInf(v, 0)
}

// scalar returns the value that text stands for under a tag. Quotes play no part: without
// a tag, whatever reads as a number or a boolean is one.
func scalar(text, tag string) (n Node, problem string) {
	if tag == "!nil" {
		return Node{kind: kindNil}, ""
	}
	if tag == "" || tag == "!int" {
		if n, ok := parseInteger(text); ok {
			return n, ""
		}
	}
	if (tag == "" || tag == "!bool") && (text == "true" || text == "false") {
		return Node{kind: kindBool, bits: uint64(len("false") - len(text))}, ""
	}
	if tag == "" || tag == "!float" {
		if n, ok := parseFloat(text); ok {
			return n, ""
		}
	}
	switch tag {
	case "!int":
		problem = "invalid number"
	case "!bool":
		problem = "invalid boolean"
	case "!float":
		problem = "invalid floating point number"
	}
	return Node{kind: kindString, text: text}, problem
}
