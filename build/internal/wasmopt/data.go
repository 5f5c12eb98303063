package wasmopt

// oneSegment puts a data section into one segment. Go's linker cuts the data at every run of zeros, and the
// tens of thousands of addresses that this takes compress far worse than the zeros.
// It returns nil unless the segments are at constant addresses.
func oneSegment(section []byte) []byte {
	r := reader{rest: section}
	var memory []byte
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
	const count, memoryIndex, address = 1, 0, 0
	return appendVector([]byte{count, memoryIndex, byte(i32Const), address, byte(end)}, memory)
}
