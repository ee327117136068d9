package main

import (
	"context"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/emterp/emterp/emterp"
)

// quitSignals end a run, unless they go to the guest. SIGQUIT never does, so that there is always a way out.
var quitSignals = map[os.Signal]emterp.Signal{os.Interrupt: emterp.SIGINT, syscall.SIGTERM: emterp.SIGTERM, syscall.SIGHUP: emterp.SIGHUP, syscall.SIGQUIT: 0}

// signalPatience is how long a busy guest has to take a signal to quit.
const signalPatience = time.Second

// relaySignals is untilSignal for a guest that may have asked for signals. With keepQuit, those to quit stay emterp's.
func relaySignals(parent context.Context, in *emterp.Instance, keepQuit bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	quit, other := make(chan os.Signal, 4), make(chan os.Signal, 4)
	for each := range quitSignals {
		if each != syscall.SIGHUP || !signal.Ignored(each) { // as under nohup
			signal.Notify(quit, each)
		}
	}
	if len(otherSignals) > 0 {
		signal.Notify(other, slices.Collect(maps.Keys(otherSignals))...)
	}
	go func() {
		defer signal.Stop(quit) // a second one then kills the process
		defer signal.Stop(other)
		for {
			select {
			case <-ctx.Done():
				return
			case got := <-other:
				in.Signal(otherSignals[got])
			case got := <-quit:
				if keepQuit || !takesSignal(ctx, in, quitSignals[got]) {
					cancel()
				}
			}
		}
	}()
	return ctx, cancel
}

// takesSignal sends a signal, and reports whether the guest took it in time.
func takesSignal(ctx context.Context, in *emterp.Instance, sent emterp.Signal) bool {
	if !in.Signal(sent) {
		return false
	}
	for deadline := time.Now().Add(signalPatience); in.SignalWaits(sent); time.Sleep(5 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}
