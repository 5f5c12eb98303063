package wasmopt

import (
	"errors"
	"slices"
)

// basicBlock is the code between two places that Go's table can jump to.
type basicBlock struct {
	index int
	code  []instruction
	// The table sends it the values of the resume parameter from firstPC to lastPC.
	firstPC, lastPC int
	// entry reports that the runtime may resume the function here.
	entry bool
	// next lists the blocks that it jumps or falls to.
	next []int
}

// unwind is the jump target that returns 1.
const unwind = -1

var errShape = errors.New("the function is not shaped as Go's assembler shapes one")

// splitBlocks takes a function apart. Go writes it as follows, less the parts that it does not need.
//
//	block                  ;; left to unwind
//	  loop                 ;; a jump sets the parameter and comes back here
//	    block … block
//	      local.get 0  br_table
//	    end  BLOCK 0  end  BLOCK 1 …  end
//	  end  unreachable
//	end  i32.const 1
func splitBlocks(code []instruction) ([]*basicBlock, error) {
	var outer []opcode // what encloses all the blocks
	if endsWith(code, op(unreachable), op(end), with(i32Const, 1)) {
		outer, code = append(outer, block), code[1:len(code)-2]
	}
	if !endsWith(code, op(unreachable)) {
		return nil, errShape
	}
	code = code[:len(code)-1]
	table, count := []int{0}, 1
	if at := slices.IndexFunc(code, func(in instruction) bool { return in.op == brTable }); at >= 0 {
		table, count = code[at].depths, at-1
		if code[0].op == loop {
			outer, count, code, at = append(outer, loop), count-1, code[1:len(code)-1], at-1
		}
		if !startsWith(code[at-1:], with(localGet, pcLocal), op(brTable), op(end)) || !slices.IsSorted(table) || table[len(table)-1] != count-1 {
			return nil, errShape
		}
		code = code[at+2:]
	}
	blocks := make([]*basicBlock, count)
	for i := range blocks {
		first, _ := slices.BinarySearch(table, i)
		after, _ := slices.BinarySearch(table, i+1)
		blocks[i] = &basicBlock{index: i, firstPC: first, lastPC: after - 1}
	}
	return blocks, fillBlocks(blocks, code, table, outer)
}

// fillBlocks deals out the code, and names the target of each branch that leaves its block.
func fillBlocks(blocks []*basicBlock, code []instruction, table []int, outer []opcode) error {
	current, depth := 0, 0
	for _, in := range code {
		b := blocks[current]
		switch {
		case in.op.opens():
			depth++
		case in.op == end && depth > 0:
			depth--
		case in.op == end:
			if current++; current == len(blocks) {
				return errShape
			}
			continue
		case in.op == brTable:
			return errShape
		case (in.op == br || in.op == brIf) && int(in.value) >= depth:
			level := len(outer) - 1 - (int(in.value) - depth - (len(blocks) - 1 - current))
			switch {
			case level < 0 || level >= len(outer):
				return errShape
			case in.op == brIf && outer[level] == block:
				in = with(jumpIf, unwind)
			case in.op == br && outer[level] == loop && endsWith(b.code, some(i32Const), with(localSet, pcLocal)):
				pc := int(b.code[len(b.code)-2].value)
				in, b.code = with(jump, table[min(pc, len(table)-1)]), b.code[:len(b.code)-2]
			default:
				return errShape
			}
		}
		b.code = append(b.code, in)
	}
	last := blocks[len(blocks)-1]
	if last.code = append(last.code, op(unreachable)); current != last.index {
		return errShape
	}
	return nil
}

// setCode gives the block its final code, less any that cannot be reached.
func (b *basicBlock) setCode(code []instruction) {
	depth := 0
	for i, in := range code {
		switch {
		case in.op.opens():
			depth++
		case in.op == end:
			depth--
		case (in.op == jump || in.op == jumpIf) && in.value != unwind:
			b.next = append(b.next, int(in.value))
		}
		if depth == 0 && (in.op == jump || in.op == ret || in.op == unreachable) {
			b.code = code[:i+1]
			return
		}
	}
	b.code, b.next = append(code, with(jump, b.index+1)), append(b.next, b.index+1)
}
