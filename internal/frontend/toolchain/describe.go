package toolchain

import (
	"io/fs"
	"slices"
)

// What a build system is told about the toolchain.

// Archiver returns the command line of an ar that knows WebAssembly's objects.
func (t *Toolchain) Archiver() []string { return slices.Clone(t.c.Archiver) }

// HeaderFolders returns the folders of the compiler's and the C library's headers.
func (t *Toolchain) HeaderFolders() []string { return slices.Clone(t.c.Includes) }

// Headers returns emterp's own headers, which are searched before those.
func Headers() fs.FS {
	headers, _ := fs.Sub(embedded, "include") // the name is valid
	return headers
}
