package main

import (
	"runtime"
	"runtime/debug"
)

// tuneCollector lets the heap reach 64 MB before it is first collected, in place of 4, since most runs end sooner.
// Under a cap on memory, it has the collector work harder where it would otherwise run into the cap.
func tuneCollector() {
	if room := memoryCap(); room > 0 {
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), room/4*3))
	}
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
