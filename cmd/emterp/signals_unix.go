//go:build unix

package main

import (
	"os"
	"syscall"

	"github.com/emterp/emterp/emterp"
)

// otherSignals mean nothing to emterp, and go to a guest that has asked for them.
var otherSignals = map[os.Signal]emterp.Signal{syscall.SIGWINCH: emterp.SIGWINCH, syscall.SIGUSR1: emterp.SIGUSR1, syscall.SIGUSR2: emterp.SIGUSR2}
