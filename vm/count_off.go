//go:build !emterp_count

package vm

import (
	"unsafe"

	"github.com/emterp/emterp/bytecode"
)

const counting = false

func startCounting(*bytecode.Func) {}

func count(unsafe.Pointer) {}
