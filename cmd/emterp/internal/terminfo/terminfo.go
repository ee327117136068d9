// Package terminfo finds the host's description of a terminal, for a guest that uses curses.
package terminfo

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// IsUsedBy reports whether a module has a curses in it, by the name of the variable that it reads.
func IsUsedBy(module []byte) bool { return bytes.Contains(module, []byte("TERMINFO\x00")) }

// Inline returns a value for TERMINFO that holds a terminal's description itself, as ncurses 6.1 and later take it.
// So the guest needs no folder of the host's, and a snapshot keeps the description.
func Inline(name string) (value string, found bool) {
	if name == "" || strings.ContainsAny(name, `/\`) {
		return "", false
	}
	own := os.Getenv("TERMINFO")
	if name == os.Getenv("TERM") && (strings.HasPrefix(own, "hex:") || strings.HasPrefix(own, "b64:")) {
		return own, true
	}
	for _, dir := range folders() {
		// Where file names ignore case, the first letter is in hexadecimal.
		for _, letter := range []string{name[:1], fmt.Sprintf("%02x", name[0])} {
			data, err := os.ReadFile(filepath.Join(dir, letter, name))
			if dir != "" && err == nil && isDescription(data) {
				return "hex:" + hex.EncodeToString(data), true
			}
		}
	}
	return "", false
}

func folders() []string {
	dirs := []string{os.Getenv("TERMINFO")}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".terminfo"))
	}
	dirs = append(dirs, filepath.SplitList(os.Getenv("TERMINFO_DIRS"))...)
	dirs = append(dirs, "/etc/terminfo", "/lib/terminfo", "/usr/share/terminfo", "/usr/lib/terminfo")
	if prefix, err := toolchain.Prefix(); err == nil {
		dirs = append(dirs, filepath.Join(prefix, "share", "terminfo"))
	}
	return dirs
}

// isDescription checks the magic number and the size that term(5) gives.
func isDescription(data []byte) bool {
	const legacy, wideNumbers, maxSize = 0o432, 0o1036, 32768
	if len(data) < 2 || len(data) > maxSize {
		return false
	}
	magic := binary.LittleEndian.Uint16(data)
	return magic == legacy || magic == wideNumbers
}
