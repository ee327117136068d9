//go:build !unix

package stream

import "os"

// appends cannot tell here.
func appends(*os.File) bool { return false }
