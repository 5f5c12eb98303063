//go:build js && wasm && !extra

package main

import "github.com/wavecheck/wavecheck/internal/playground"

var handle = playground.Handle
