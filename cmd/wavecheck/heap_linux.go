package main

import "syscall"

// memoryCap returns how many bytes of heap `ulimit -v` and `ulimit -d` leave, or 0 if they set no limit.
func memoryCap() (room int64) {
	// Go reserves this much address space for its own bookkeeping.
	const reserved, unlimited = 1250 << 20, 1 << 50
	for _, limit := range [...]struct {
		resource int
		overhead int64
	}{{syscall.RLIMIT_AS, reserved}, {syscall.RLIMIT_DATA, 0}} {
		var value syscall.Rlimit
		if syscall.Getrlimit(limit.resource, &value) != nil || value.Cur >= unlimited {
			continue
		}
		if left := int64(value.Cur) - limit.overhead; left > 0 && (room == 0 || left < room) {
			room = left
		}
	}
	return room
}
