package main

import (
	"runtime/debug"
	"time"
)

var firstCollection *time.Timer

// delayCollection spares a heap that starts small from being collected several times before the guest's first instruction.
func delayCollection() {
	usual := debug.SetGCPercent(-1)
	firstCollection = time.AfterFunc(40*time.Millisecond, func() { debug.SetGCPercent(usual) })
}

// postponeCollection collects garbage only when there is much of it. A collection waits for compiled code that
// has no checks, and meanwhile nothing can serve Ctrl-C or a timeout.
func postponeCollection() {
	const heapLimit = 2 << 30
	firstCollection.Stop()
	debug.SetGCPercent(-1) // this waits for a collection that is under way
	debug.SetMemoryLimit(heapLimit)
}
