package wasmopt

import (
	"bytes"
	"encoding/binary"
)

// readMemory returns what a data section puts into memory, or nil unless its segments are at constant addresses.
func readMemory(section []byte) (memory []byte) {
	r := reader{rest: section}
	for range r.number() {
		if r.number() != 0 || opcode(r.byte()) != i32Const {
			return nil
		}
		address := int(r.signed())
		if opcode(r.byte()) != end || address < 0 {
			return nil
		}
		data := r.vector()
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	if r.failed {
		return nil
	}
	return memory
}

// shortestGap is the fewest zeros that are left out between two segments. Go's linker cuts the data at
// every few, and the tens of thousands of addresses that this takes compress far worse than the zeros.
const shortestGap = 256

// encodeMemory is the reverse of readMemory.
func encodeMemory(memory []byte) []byte {
	var segments []byte
	count, gap := 0, make([]byte, shortestGap)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; rest = bytes.TrimLeft(rest, "\x00") {
		const memoryIndex = 0
		segments = append(appendSigned(append(segments, memoryIndex, byte(i32Const)), int64(len(memory)-len(rest))), byte(end))
		var data []byte
		data, rest, _ = bytes.Cut(rest, gap)
		segments, count = appendVector(segments, data), count+1
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}
