//go:build !emterp_count

package vm

import "unsafe"

const counting = false

func count(unsafe.Pointer) {}
