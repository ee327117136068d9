//go:build !linux

package checked

import "os"

func syncData(f *os.File) error { return f.Sync() }
