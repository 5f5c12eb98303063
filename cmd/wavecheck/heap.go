package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 64 MB before it is first collected, in place of 4. Most runs end sooner.
func delayFirstCollection() {
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
