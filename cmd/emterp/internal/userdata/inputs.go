package userdata

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// A snapshot grants nothing, so it cannot say whose storage its program has. These notes do.

type inputsNote struct {
	Version int      `json:"version"`
	Inputs  []string `json:"inputs"`
}

const inputsVersion = 1

func inputsPath(module []byte) (string, error) {
	all, err := dir("built-from")
	return filepath.Join(all, fmt.Sprintf("%x.json", sha256.Sum256(module))), err
}

// RememberInputs notes the source files that a module was built from.
func RememberInputs(module []byte, inputs []string) error {
	path, err := inputsPath(module)
	if err != nil {
		return err
	}
	note := inputsNote{Version: inputsVersion}
	for _, input := range inputs {
		absolute, err := filepath.Abs(input)
		if err != nil {
			return err
		}
		note.Inputs = append(note.Inputs, absolute)
	}
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), privateDir); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, data, privateFile)
}

// InputsOf returns what RememberInputs noted of a module, or nil.
func InputsOf(module []byte) []string {
	path, err := inputsPath(module)
	if err != nil {
		return nil
	}
	var note inputsNote
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &note) != nil || note.Version != inputsVersion {
		return nil
	}
	return note.Inputs
}
