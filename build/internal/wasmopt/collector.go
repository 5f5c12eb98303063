package wasmopt

// collectAtOnce has the garbage collector finish its marking as soon as it starts.
//
// Go marks in the background, and has the program help with a little at a time. On wasm's one thread the
// background never runs during a call, so the marking drags on, and with it the write barrier on every pointer.
func (m *module) collectAtOnce() error {
	const leastHelp, everything = 64 << 10, 1 << 40 // gcOverAssistWork
	f, found := m.function("runtime.gcAssistAlloc"), false
	for i := 0; f != nil && i < len(f.code); i++ {
		if in := &f.code[i]; in.op == i64Const && in.value == leastHelp {
			in.value, found = everything, true
		}
	}
	if !found {
		return errLayout
	}
	return nil
}
