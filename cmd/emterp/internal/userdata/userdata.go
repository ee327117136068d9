// Package userdata is what the command line keeps for programs in the user's data folder: their
// storage, and the files that they wrote in memory.
package userdata

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// What is kept may be secret.
const (
	privateDir  = 0o700
	privateFile = 0o600
)

// dir returns a folder under emterp's own in the user's data folder. It need not exist.
func dir(name string) (string, error) {
	var err error
	data := os.Getenv("XDG_DATA_HOME")
	switch {
	case filepath.IsAbs(data):
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		data, err = os.UserConfigDir()
	default:
		data, err = os.UserHomeDir()
		data = filepath.Join(data, ".local", "share")
	}
	if err != nil {
		return "", fmt.Errorf("there is no data folder (%w): set XDG_DATA_HOME", err)
	}
	return filepath.Join(data, "emterp", name), nil
}

// label is the part of a folder's name that tells a person whose it is.
func label(program string) string { return fmt.Sprintf("%.40s", filepath.Base(program)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
