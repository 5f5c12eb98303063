package main

import (
	"encoding/binary"
	"errors"
)

const (
	wasmHeaderSize   = 8
	dataSection      = 11
	dataCountSection = 12
	opI32Const       = 0x41
	opEnd            = 0x0b
)

var errWasmLayout = errors.New("the wasm module is not laid out as Go's linker lays it out")

// mergeDataSegments returns the module with its data in one segment. Go's linker cuts the data at every
// run of zeros, and the tens of thousands of addresses that this takes compress far worse than the zeros.
func mergeDataSegments(module []byte) ([]byte, error) {
	r := wasmReader{rest: module}
	merged := append([]byte(nil), r.take(wasmHeaderSize)...)
	for len(r.rest) > 0 && !r.failed {
		id := r.number()
		body := r.take(r.number())
		switch id {
		case dataCountSection:
			return nil, errWasmLayout
		case dataSection:
			if body = oneSegment(body); body == nil {
				return nil, errWasmLayout
			}
		}
		merged = append(binary.AppendUvarint(append(merged, byte(id)), uint64(len(body))), body...)
	}
	if r.failed {
		return nil, errWasmLayout
	}
	return merged, nil
}

// oneSegment rewrites a data section whose segments are at constant addresses. It returns nil for any other.
func oneSegment(section []byte) []byte {
	r := wasmReader{rest: section}
	var memory []byte
	for range r.number() {
		if r.number() != 0 || r.number() != opI32Const {
			return nil
		}
		address := r.number() // positive, so its signed form reads as unsigned
		if r.number() != opEnd || r.failed {
			return nil
		}
		data := r.take(r.number())
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	if r.failed {
		return nil
	}
	const count, memoryIndex, address = 1, 0, 0
	header := []byte{count, memoryIndex, opI32Const, address, opEnd}
	return append(binary.AppendUvarint(header, uint64(len(memory))), memory...)
}

type wasmReader struct {
	rest   []byte
	failed bool
}

func (r *wasmReader) number() int {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value > 1<<31 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(value)
}

func (r *wasmReader) take(n int) []byte {
	if n > len(r.rest) {
		r.failed = true
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}
