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

func call(_ js.Value, args []js.Value) any {
	request := make([]byte, args[1].Length())
	js.CopyBytesToGo(request, args[1])
	response, ok := handle(args[0].String(), request)
	if !ok {
		return nil
	}
	array := js.Global().Get("Uint8Array").New(len(response))
	js.CopyBytesToJS(array, response)
	return array
}
