package stream

import "io/fs"

func pipeNumber(fs.FileInfo) uint64 { return 0 }
