package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// Prefix returns the folder that libraries for emterp are installed in, and that every build searches.
// It need not exist. The default is the same on every system, since a Makefile cannot take the space in macOS's own data folder.
func Prefix() (string, error) {
	if dir := os.Getenv("EMTERP_PREFIX"); dir != "" {
		return filepath.Abs(dir)
	}
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is no home folder to install libraries in: set EMTERP_PREFIX")
		}
		data = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(data, "emterp", "prefix"), nil
}

// CursesNames are the libraries under which systems offer one curses. Any of them stands in for the others.
var CursesNames = []string{"ncursesw", "ncurses", "curses", "tinfow", "tinfo", "termcap", "termlib"}

// searchPrefix adds the prefix's folders after the user's own.
func (in *invocation) searchPrefix() {
	prefix, err := Prefix()
	if err != nil || !exists(prefix) {
		return
	}
	// Outside /usr, ncurses puts <curses.h> in a folder of its own.
	for _, name := range []string{"include", "include/ncursesw", "include/ncurses"} {
		if dir := filepath.Join(prefix, name); exists(dir) {
			in.compile = append(in.compile, "-isystem", dir)
		}
	}
	in.libDirs = append(in.libDirs, filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64"))
}

// libraryNames returns the names that -lNAME may find a library under, best first.
func libraryNames(name string) []string {
	switch {
	case slices.Contains(CursesNames, name):
		return append([]string{name}, CursesNames[:3]...)
	case name == "panel" || name == "menu" || name == "form":
		return []string{name, name + "w"}
	}
	return []string{name}
}
