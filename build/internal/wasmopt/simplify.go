package wasmopt

import "slices"

// simplifier copies straight-line code, and shortens it as it goes.
type simplifier struct {
	f   *function
	out []instruction
	// starts holds where the code of each value on top of the wasm stack begins in out. Deeper values are unknown.
	starts []int
}

func simplify(f *function, code []instruction) []instruction {
	s := simplifier{f: f}
	for _, in := range code {
		s.add(in)
	}
	return s.out
}

func (s *simplifier) add(in instruction) {
	switch o := in.op; {
	case o == localGet, o == globalGet, i32Const <= o && o <= f64Const:
		s.starts = append(s.starts, len(s.out))
	case o == localTee && in.value != spLocal:
	case o.isLoad():
		in.value += s.stackOffset(1)
	case o.isStore():
		in.value += s.stackOffset(2)
		s.pop(2)
	case o.isArithmetic():
		s.pop(o.operands() - 1)
	case o == selectOne:
		s.pop(2)
	case (o == memoryCopy || o == memoryFill) && s.spellOut(o):
		return
	default:
		s.starts = s.starts[:0]
	}
	s.out = append(s.out, in)
	s.shortenEnd()
}

func (s *simplifier) pop(n int) { s.starts = s.starts[:max(len(s.starts)-n, 0)] }

// operand returns the code of the nth value from the top, or nil.
func (s *simplifier) operand(n int) []instruction {
	switch i := len(s.starts) - n; {
	case i < 0:
		return nil
	case n == 1:
		return s.out[s.starts[i]:]
	default:
		return s.out[s.starts[i]:s.starts[i+1]]
	}
}

// cutOperand removes all but the first keep instructions of the nth value from the top.
func (s *simplifier) cutOperand(n, keep int) {
	i, size := len(s.starts)-n, len(s.operand(n))
	s.out = slices.Delete(s.out, s.starts[i]+keep, s.starts[i]+size)
	for i++; i < len(s.starts); i++ {
		s.starts[i] -= size - keep
	}
}

// stackOffset reduces an operand that is the stack pointer plus a constant to the pointer, and returns the constant.
func (s *simplifier) stackOffset(n int) int64 {
	code := s.operand(n)
	if len(code) != 5 || !startsWith(code, getSP, op(i64ExtendU), some(i64Const), op(i64Add), op(i32WrapI64)) || code[2].value < 0 {
		return 0
	}
	offset := code[2].value
	s.cutOperand(n, 1)
	return offset
}

var (
	addToSP  = moveSP(i32Add, anyValue)
	twoMoves = slices.Concat(addToSP, addToSP)
)

// opposites pairs the comparisons of i64: eq and ne, lt and ge, gt and le, the last four signed and unsigned.
var opposites = map[opcode]opcode{
	0x51: 0x52, 0x52: 0x51, 0x53: 0x59, 0x59: 0x53, 0x54: 0x5a, 0x5a: 0x54, 0x55: 0x57, 0x57: 0x55, 0x56: 0x58, 0x58: 0x56,
}

// shortenEnd applies the rules that fit the last few instructions. None changes where a value's code starts.
func (s *simplifier) shortenEnd() {
	n := len(s.out)
	switch last := s.out[n-1]; {
	case endsWith(s.out, op(i64ExtendU), op(i32WrapI64)):
		s.out = s.out[:n-2]
	case endsWith(s.out, op(i64ExtendU), op(i64Eqz)):
		s.out = append(s.out[:n-2], op(i32Eqz))
	case endsWith(s.out, some(i64Const), op(i32WrapI64)):
		s.out = append(s.out[:n-2], with(i32Const, s.out[n-2].value))
	case last.op == i32Eqz && n > 1 && opposites[s.out[n-2].op] != 0:
		s.out = append(s.out[:n-2], op(opposites[s.out[n-2].op]))
	case endsWith(s.out, op(i32Eqz), op(i32Eqz), with(ifThen, typeVoid)):
		s.out = append(s.out[:n-3], last)
	case endsWith(s.out, with(ifThen, typeVoid), some(jump), op(end)):
		s.out = append(s.out[:n-3], with(jumpIf, s.out[n-2].value))
	case endsWith(s.out, twoMoves...):
		moves := s.out[n-len(twoMoves):]
		moves[1].value += moves[len(addToSP)+1].value
		s.out = s.out[:n-len(addToSP)]
	}
}
