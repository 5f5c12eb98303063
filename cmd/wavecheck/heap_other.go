//go:build !linux

package main

// memoryCap returns 0: only Linux's limits are known.
func memoryCap() int64 { return 0 }
