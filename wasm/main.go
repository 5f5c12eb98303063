//go:build js && wasm

// Command wasm is the engine as the page's Worker runs it. It defines one global function,
// wavecheck(operation, request), from JSON bytes to JSON bytes, or to null for a bad request.
// With the build tag "extra" it has the extra operations in place of the others.
package main

import "syscall/js"

func main() {
	js.Global().Set("wavecheck", js.FuncOf(call))
	select {}
}

// ballast is never touched. It counts as live memory, which makes collections rarer: on wasm's one thread, each is dear.
var ballast []byte

func makeRoomFor(request int) {
	const bytesPerByte, most = 64, 64 << 20
	if want := min(bytesPerByte*request, most); want > 2*len(ballast) {
		ballast = make([]byte, want)
	}
}

func call(_ js.Value, args []js.Value) any {
	request := make([]byte, args[1].Length())
	js.CopyBytesToGo(request, args[1])
	makeRoomFor(len(request))
	response, ok := handle(args[0].String(), request)
	if !ok {
		return nil
	}
	array := js.Global().Get("Uint8Array").New(len(response))
	js.CopyBytesToJS(array, response)
	return array
}
