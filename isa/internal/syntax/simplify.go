package syntax

import "math/bits"

// known is what is certain about a value's bits.
type known struct{ zeros, ones uint64 }

func exactly(v uint64) known { return known{^v, v} }

func (k known) isConstant() bool { return k.zeros|k.ones == ^uint64(0) }

func (k known) not() known { return known{k.ones, k.zeros} }

// simplifier folds an expression by what is known of each part's bits.
type simplifier struct {
	bits map[*node]known
	// reached holds the operations whose operands were analysed.
	reached map[*node]bool
	// steps bounds the work on variables that share others many times over.
	steps int
}

const (
	// analysisDepth is how far down llvm-mc looks. What it prints depends on that.
	analysisDepth = 16
	maxSteps      = 1 << 16
)

// Simplify drops the parts of an expression that cannot affect its value, as llvm-mc
// does before it prints a field of a kernel descriptor.
func (e Expr) Simplify() Expr {
	if v, ok := e.Absolute(); ok {
		return Constant(v)
	}
	s := simplifier{bits: map[*node]known{}, reached: map[*node]bool{}}
	s.analyse(e, 0)
	return s.fold(e, 0)
}

func (s *simplifier) analyse(e Expr, depth int) known {
	var k known
	n := e.node
	if s.steps++; s.steps > maxSteps && n != nil {
		return k
	}
	v, absolute := e.Absolute()
	switch {
	case absolute:
		k = exactly(uint64(v))
	case depth == analysisDepth:
	case n.op == opSymbol:
		if n.symbol.Kind == Variable {
			k = s.analyse(n.symbol.Value, depth+1)
		}
	case n.op.unary():
		k = knownUnary(n.op, s.analyse(n.left, depth+1))
	case n.op.binary():
		s.reached[n] = true
		k = knownBinary(n.op, s.analyse(n.left, depth+1), s.analyse(n.right, depth+1))
	case n.op == FuncOr || n.op == FuncMax:
		k = s.analyse(n.call.args[0], depth+1)
		for _, arg := range n.call.args {
			k = knownBinary(n.op, k, s.analyse(arg, depth+1))
		}
	}
	if n != nil {
		s.bits[n] = k
	}
	return k
}

func knownUnary(op Op, k known) known {
	const sign = 1 << 63
	switch op {
	case Negate:
		return known{k.zeros, k.ones | sign}
	case Identity:
		return known{k.zeros | sign, k.ones}
	case Not:
		return k.not()
	}
	return known{}
}

func knownBinary(op Op, a, b known) known {
	shift := b.ones
	switch {
	case op == And:
		return known{a.zeros | b.zeros, a.ones & b.ones}
	case op == Or || op == FuncOr:
		return known{a.zeros & b.zeros, a.ones | b.ones}
	case op == Xor:
		return known{a.zeros&b.zeros | a.ones&b.ones, a.zeros&b.ones | a.ones&b.zeros}
	case op == Add:
		return knownSum(a, b, 0)
	case op == Sub:
		return knownSum(a, b.not(), 1)
	case op == Shl && b.isConstant() && shift < 64:
		return known{^(^a.zeros << shift), a.ones << shift}
	case op == Shr && b.isConstant() && shift < 64:
		return known{^(^a.zeros >> shift), a.ones >> shift}
	case op == Mul:
		k := known{zeros: 1<<(bits.TrailingZeros64(^a.zeros)+bits.TrailingZeros64(^b.zeros)) - 1}
		if overflow, largest := bits.Mul64(^a.zeros, ^b.zeros); overflow == 0 {
			k.zeros |= zerosAbove(largest)
		}
		return k
	case op == Div && int64(a.zeros&b.zeros) < 0:
		return known{zeros: zerosAbove(^a.zeros / max(b.ones, 1))}
	case op == FuncMax && a.ones >= ^b.zeros:
		return a
	case op == FuncMax && b.ones >= ^a.zeros:
		return b
	case op == FuncMax:
		return known{a.zeros & b.zeros, a.ones & b.ones}
	case Eq <= op && op <= Ge:
		return known{zeros: ^uint64(1)}
	}
	return known{}
}

// zerosAbove returns the high bits that are clear in every value up to largest.
func zerosAbove(largest uint64) uint64 { return ^uint64(0) << bits.Len64(largest) }

// knownSum knows a bit where both operands' bits and the carry into it are known. The
// carries are those on which the smallest and the largest sum agree.
func knownSum(a, b known, carry uint64) known {
	largest, smallest := ^a.zeros+^b.zeros+carry, a.ones+b.ones+carry
	carries := ^(largest ^ a.zeros ^ b.zeros) | (smallest ^ a.ones ^ b.ones)
	mask := (a.zeros | a.ones) & (b.zeros | b.ones) & carries
	return known{^largest & mask, smallest & mask}
}

// is reports whether e is known to be v. Asking makes e eligible for folding, though
// the analysis may not have reached it.
func (s *simplifier) is(e Expr, v uint64, parent *node) bool {
	if e.node == nil {
		return s.reached[parent] && uint64(e.value) == v
	}
	k := s.bits[e.node]
	s.bits[e.node] = k
	return k == exactly(v)
}

func (s *simplifier) fold(e Expr, depth int) Expr {
	n := e.node
	k, eligible := s.bits[n]
	if !eligible || depth > MaxNesting {
		return e
	}
	if n.op.unary() { // ~62 is kept, as it says more than -63
		return Unary(n.op, s.fold(n.left, depth+1))
	}
	if k.isConstant() {
		return Constant(int64(k.ones))
	}
	if v, ok := e.Absolute(); ok {
		return Constant(v)
	}
	switch {
	case n.op == opSymbol:
		return e
	case n.op.binary():
		if simpler, ok := s.identity(n); ok {
			return s.fold(simpler, depth+1)
		}
		return Binary(n.op, s.fold(n.left, depth+1), s.fold(n.right, depth+1))
	}
	args := make([]Expr, len(n.call.args))
	for i, arg := range n.call.args {
		args[i] = s.fold(arg, depth+1)
	}
	return Expr{node: &node{op: n.op, call: &call{args, n.call.gpu}}}
}

// identity applies rules such as x+0 = x and x&0 = 0.
func (s *simplifier) identity(n *node) (Expr, bool) {
	var neutral uint64
	switch n.op {
	case Sub:
		return n.left, s.is(n.right, 0, n)
	case And:
		return Expr{}, s.is(n.left, 0, n) || s.is(n.right, 0, n)
	case Shl, Shr:
		if s.is(n.right, 0, n) {
			return n.left, true
		}
		return Expr{}, s.is(n.left, 0, n)
	case Mul:
		neutral = 1
	case Add, Or:
	default:
		return Expr{}, false
	}
	if s.is(n.left, neutral, n) {
		return n.right, true
	}
	return n.left, s.is(n.right, neutral, n)
}
