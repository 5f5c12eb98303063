package wasmopt

import "slices"

// arranger writes a function's blocks with real loops and direct branches, which browsers compile far better
// than Go's table. The table is left for resuming: a loop that can be entered in the middle starts by testing
// a flag, and if that is set it passes control inwards with a table of its own.
type arranger struct {
	f      *function
	leaves []*node
	out    []instruction
	// open holds the enclosing labels, the innermost last.
	open []label
}

// label is what a branch can name.
type label struct {
	node *node
	kind labelKind
}

type labelKind uint8

const (
	unnamed     labelKind = iota
	reachNode             // a block that ends where the node starts
	repeatLoop            // the node's loop
	enterInside           // a block whose end sets the flag and goes to the node
	unwindStack
)

func arrange(f *function, blocks []*basicBlock) []instruction {
	root, leaves := nest(blocks)
	a := &arranger{f: f, leaves: leaves}
	a.emit(loadSP...)
	a.begin(block, label{kind: unwindStack})
	a.body(root)
	a.emit(op(unreachable))
	a.close()
	a.emit(with(i32Const, 1))
	return a.out
}

func (a *arranger) emit(code ...instruction) { a.out = append(a.out, code...) }

func (a *arranger) begin(o opcode, l label) {
	a.emit(with(o, typeVoid))
	a.open = append(a.open, l)
}

func (a *arranger) close() {
	a.emit(op(end))
	a.open = a.open[:len(a.open)-1]
}

func (a *arranger) depth(l label) int {
	for i, other := range slices.Backward(a.open) {
		if other == l {
			return len(a.open) - 1 - i
		}
	}
	panic("wasmopt: a branch has no label")
}

// child returns the node of n's body that holds a block, or nil.
func (a *arranger) child(n *node, b int) *node {
	inner := a.leaves[b]
	for inner != nil && inner.parent != n {
		inner = inner.parent
	}
	return inner
}

// route returns the label that takes a jump from one block towards another.
func (a *arranger) route(from *node, to int) label {
	for n := from.parent; ; n = n.parent {
		if n.parent != nil && n.first.index == to {
			return label{n, repeatLoop}
		}
		if target := a.child(n, to); target != nil {
			return label{target, reachNode}
		}
	}
}

// dispatches reports whether a node starts with a table.
func (n *node) dispatches() bool {
	return slices.ContainsFunc(n.entries, func(b *basicBlock) bool { return b != n.first })
}

// labelStarts returns, for each node of a body, the place where a block that ends at it must begin, which is
// its own if it needs none. -1 is before the table.
func (a *arranger) labelStarts(n *node) []int {
	starts := make([]int, len(n.body))
	for i := range starts {
		starts[i] = i
	}
	if n.parent == nil || n.dispatches() {
		for _, b := range n.entries {
			starts[a.child(n, b.index).place] = -1
		}
	}
	for _, source := range n.body {
		a.eachJump(source, func(from *node, to int, falls bool) {
			if l := a.route(from, to); l.kind == reachNode && l.node.parent == n && !falls {
				starts[l.node.place] = min(starts[l.node.place], source.place)
			}
		})
	}
	for i := range starts { // labels nest
		for inner := i - 1; inner > starts[i]; inner-- {
			starts[i] = min(starts[i], starts[inner])
		}
	}
	return starts
}

func (a *arranger) eachJump(n *node, visit func(from *node, to int, falls bool)) {
	for _, inner := range n.body {
		a.eachJump(inner, visit)
	}
	if !n.isLoop() {
		for i, to := range n.first.next {
			visit(n, to, i == len(n.first.next)-1 && n.falls())
		}
	}
}

// falls reports whether a block's last jump goes to the code that is written after it.
func (n *node) falls() bool {
	siblings := n.parent.body
	return n.place+1 < len(siblings) && endsWith(n.first.code, with(jump, siblings[n.place+1].first.index))
}

func (a *arranger) body(n *node) {
	starts := a.labelStarts(n)
	beginLabels := func(place int) {
		for i := len(starts) - 1; i > place; i-- {
			if starts[i] == place {
				a.begin(block, label{n.body[i], reachNode})
			}
		}
	}
	if beginLabels(-1); n.parent == nil {
		a.prologue(n)
	} else if n.dispatches() {
		a.emit(with(localGet, a.f.local(resuming)))
		a.begin(ifThen, label{})
		a.setFlag(0)
		a.dispatch(n)
		a.close()
	}
	for i, inner := range n.body {
		if starts[i] < i {
			a.close()
		}
		if beginLabels(i); inner.isLoop() {
			a.begin(loop, label{inner, repeatLoop})
			a.body(inner)
			a.close()
		} else {
			a.block(inner)
		}
	}
}

// prologue tells a call from a resumption. See firstAddress.
func (a *arranger) prologue(root *node) {
	a.emit(with(localGet, pcLocal), with(i32Const, firstAddress), op(i32LtU))
	a.begin(ifThen, label{})
	a.dispatch(root)
	a.close()
	if a.emit(pushParameter...); root.body[0].first != root.first {
		a.emit(with(br, a.depth(label{a.child(root, 0), reachNode})))
	}
}

func (a *arranger) setFlag(value int) {
	a.emit(with(i32Const, value), with(localSet, a.f.local(resuming)))
}

// dispatch goes to the entry that the resume parameter names. Any other value traps.
func (a *arranger) dispatch(n *node) {
	outside := len(a.open)
	labels := make([]label, len(n.entries))
	for i, b := range n.entries {
		if labels[i] = (label{a.child(n, b.index), reachNode}); labels[i].node.first != b {
			if labels[i].kind = enterInside; !slices.Contains(a.open[outside:], labels[i]) {
				a.begin(block, labels[i])
			}
		}
	}
	a.begin(block, label{})
	first := n.entries[0].firstPC
	table := make([]int, n.entries[len(n.entries)-1].lastPC-first+2)
	for i, b := range n.entries {
		for pc := b.firstPC; pc <= b.lastPC; pc++ {
			table[pc-first] = a.depth(labels[i])
		}
	}
	if last := len(n.entries) - 1; n.entries[last].index == len(a.leaves)-1 {
		table = table[:len(table)-1] // the last block has all values from its first
	}
	if a.emit(with(localGet, pcLocal)); first > 0 {
		a.emit(with(i32Const, first), op(i32Sub))
	}
	a.emit(instruction{op: brTable, depths: table})
	a.close()
	a.emit(op(unreachable))
	for len(a.open) > outside {
		target := a.open[len(a.open)-1].node
		a.close()
		a.setFlag(1)
		a.emit(with(br, a.depth(label{target, reachNode})))
	}
}

func (a *arranger) block(n *node) {
	code := n.first.code
	if n.falls() {
		code = code[:len(code)-1]
	}
	for _, in := range code {
		switch in.op {
		case jump, jumpIf:
			a.jump(n, in)
		case end:
			a.close()
		default:
			if a.emit(in); in.op.opens() {
				a.open = append(a.open, label{})
			}
		}
	}
}

func (a *arranger) jump(from *node, in instruction) {
	l := label{kind: unwindStack}
	if in.value != unwind {
		l = a.route(from, int(in.value))
	}
	switch {
	case l.node != nil && l.node.first.index != int(in.value): // into the middle of a loop
		if in.op == jumpIf {
			a.begin(ifThen, label{})
			defer a.close()
		}
		a.emit(with(i32Const, a.leaves[in.value].first.firstPC), with(localSet, pcLocal))
		a.setFlag(1)
		a.emit(with(br, a.depth(l)))
	case in.op == jumpIf:
		a.emit(with(brIf, a.depth(l)))
	default:
		a.emit(with(br, a.depth(l)))
	}
}
