//go:build linux && (amd64 || arm64)

package machine

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sigaction is the kernel's structure.
type sigaction struct {
	handler, flags, restorer uintptr
	mask                     uint64
}

// previous holds, by signal, the handlers that ours passes on to.
var previous [32]uintptr

// Supported says why this process cannot run machine code, if it cannot. It changes nothing.
func Supported() error {
	// The bit of AT_HWCAP2 with which Linux 5.9 and later let a process set its own GS segment.
	const hardwareCapabilities2, setsSegments = 26, 2
	if runtime.GOARCH == "amd64" && auxiliary(hardwareCapabilities2)&setsSegments == 0 {
		return errors.New("it needs Linux 5.9 or later, on a processor with FSGSBASE")
	}
	if strings.Contains(os.Getenv("GODEBUG"), "asyncpreemptoff=1") {
		return errors.New("it is interrupted through Go's preemption signal, which GODEBUG=asyncpreemptoff=1 turns off")
	}
	return nil
}

func auxiliary(tag uintptr) uintptr {
	vector, _ := unix.Auxv() // without it, every value reads as zero
	for _, entry := range vector {
		if entry[0] == tag {
			return entry[1]
		}
	}
	return 0
}

// Prepare reserves the arena and installs the signal handler, once and for good.
//
// The handler acts only where machine code was running. It turns a fault into an exit. At Go's request
// for preemption it makes the ticks negative, so that the code soon returns to Go and the goroutine can yield.
// Everything else goes to the handler that was there before.
var Prepare = sync.OnceValue(func() error {
	if err := Supported(); err != nil {
		return err
	}
	if err := reserveArena(); err != nil {
		return err
	}
	_, handler := addresses()
	for _, signal := range []unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGURG} {
		var action sigaction
		if err := swapAction(signal, nil, &action); err != nil {
			return err
		}
		const ignored, onStack = 1, 0x08000000
		if action.handler <= ignored || action.flags&onStack == 0 {
			return fmt.Errorf("Go's handler for %s is not in place", unix.SignalName(signal)) //nolint:staticcheck // a name
		}
		previous[signal], action.handler = action.handler, handler
		if err := swapAction(signal, &action, nil); err != nil {
			return err
		}
	}
	return nil
})

func swapAction(signal unix.Signal, next, last *sigaction) error {
	const maskBytes = 8
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(last)), maskBytes, 0, 0)
	if errno != 0 {
		return os.NewSyscallError("rt_sigaction", errno)
	}
	return nil
}
