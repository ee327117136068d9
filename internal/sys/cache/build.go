package cache

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"
)

// Build tells this build of emterp from every other, since any may generate different code. It is empty if it cannot.
var Build = sync.OnceValue(func() string {
	path, _ := os.Executable()
	file, err := os.Stat(path)
	build, known := debug.ReadBuildInfo()
	if err != nil || !known {
		return ""
	}
	return fmt.Sprint(path, file.Size(), file.ModTime().UnixNano(), build)
})
