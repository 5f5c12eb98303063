package wasmopt

import "slices"

// node is a basic block, or a loop of nodes. In a list of nodes, every jump goes forward or to the start of an enclosing loop.
type node struct {
	// first is the block itself, or the one that the loop starts with.
	first  *basicBlock
	body   []*node
	parent *node
	// place is its index in the parent's body.
	place int
	// entries lists the blocks within it that can be entered from outside it, in the order of their code.
	entries []*basicBlock
}

func (n *node) isLoop() bool { return n.body != nil }

// nest orders the blocks that can be reached, and groups them into loops. It returns the function as one node,
// and the node of each block.
func nest(blocks []*basicBlock) (*node, []*node) {
	g := graph{blocks: blocks, leaves: make([]*node, len(blocks)), before: make([][]int, len(blocks))}
	var reached []int
	seen := make([]bool, len(blocks))
	for _, b := range blocks {
		if b.entry {
			reached, seen[b.index] = append(reached, b.index), true
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, next := range blocks[reached[i]].next {
			if g.before[next] = append(g.before[next], reached[i]); !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	slices.Sort(reached)
	root := &node{first: blocks[0], entries: slices.DeleteFunc(slices.Clone(blocks), func(b *basicBlock) bool { return !b.entry })}
	g.fill(root, reached, -1)
	return root, g.leaves
}

type graph struct {
	blocks []*basicBlock
	// before lists the blocks that go to each.
	before [][]int
	leaves []*node
}

// fill makes the body of a node from its members. Jumps to start repeat the node, and so make no inner loop.
func (g *graph) fill(parent *node, members []int, start int) {
	for _, group := range g.cycles(members, start) {
		n := &node{first: g.blocks[group[0]], parent: parent, place: len(parent.body)}
		parent.body = append(parent.body, n)
		if len(group) == 1 && (group[0] == start || !slices.Contains(n.first.next, group[0])) {
			g.leaves[group[0]] = n
			continue
		}
		g.findEntries(n, group, parent.entries)
		g.fill(n, group, n.first.index)
	}
}

// findEntries starts a loop at the first block that is jumped to from outside.
func (g *graph) findEntries(n *node, members []int, outer []*basicBlock) {
	started := false
	for _, i := range members {
		b := g.blocks[i]
		jumpedTo := i == 0 || slices.ContainsFunc(g.before[i], func(from int) bool {
			_, inside := slices.BinarySearch(members, from)
			return !inside
		})
		if jumpedTo && !started {
			n.first, started = b, true
		}
		if jumpedTo || slices.Contains(outer, b) {
			n.entries = append(n.entries, b)
		}
	}
}

// cycles returns the members' strongly connected groups, each sorted. Jumps between groups go forward, and
// otherwise the groups keep Go's order, which has the likely path first.
func (g *graph) cycles(members []int, start int) (groups [][]int) {
	// This is Tarjan's algorithm on the reversed graph, so a group is finished after all that lead to it.
	const finished = 1 << 30
	number := make(map[int]int, len(members))
	for _, i := range members {
		number[i] = 0
	}
	var stack []int
	var visit func(i int) int
	visit = func(i int) int {
		stack = append(stack, i)
		own := len(stack)
		number[i] = own
		lowest := own
		for _, from := range g.before[i] {
			switch seen, member := number[from]; {
			case !member, i == start:
			case seen == 0:
				lowest = min(lowest, visit(from))
			default:
				lowest = min(lowest, seen)
			}
		}
		if lowest == own {
			group := slices.Sorted(slices.Values(stack[own-1:]))
			for _, done := range group {
				number[done] = finished
			}
			groups, stack = append(groups, group), stack[:own-1]
		}
		return lowest
	}
	for _, i := range members {
		if number[i] == 0 {
			visit(i)
		}
	}
	return groups
}
