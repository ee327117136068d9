package browser

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/host/bundle"
)

// fileTree is what a build knows of the files that its program will see.
type fileTree struct {
	// source is the part of buildFile that runtime/system reads.
	source string
	// conditions leave out the parts of runtime/system that the program cannot reach.
	conditions map[string]bool
}

func (t *fileTree) addConditions(values map[string]string) {
	for name, holds := range t.conditions {
		values[name] = strconv.FormatBool(holds)
	}
}

// importsAny reports whether the name of a built-in import begins with one of the prefixes.
func (m *module) importsAny(prefixes ...string) bool {
	return slices.ContainsFunc(m.imports, func(in moduleImport) bool {
		_, isBuiltIn := providerOf(in.Import)
		return isBuiltIn && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(in.Name, prefix) })
	})
}

// addFiles puts the preloaded files and the local lazy ones among the output.
func (b *build) addFiles(m *module) error {
	hasFiles := m.importsAny("path_")
	hasPreloads, hasLazyFiles := hasFiles && len(b.Bundles) > 0, hasFiles && len(b.LazyFiles) > 0
	if !hasFiles && len(b.Bundles)+len(b.LazyFiles) > 0 {
		b.Warnings = append(b.Warnings, "the program opens no files, so the preloaded and lazy ones are left out")
	}
	var preloaded []byte
	var preloadedName string
	var lazy []string
	var err error
	if hasPreloads {
		if preloaded, err = packPreloaded(b.Bundles); err != nil {
			return err
		}
		preloadedName = b.addByContent(".data", preloaded)
	}
	if hasLazyFiles {
		if lazy, err = b.addLazyFiles(); err != nil {
			return err
		}
	}
	b.tree.source = fmt.Sprintf(`export const outputName = %s;
export const preloadedAddress = () => %s;
export const preloadedSize = %d;
export const lazyFiles = () => [%s];
`, quote(url.PathEscape(b.stem)), address(preloadedName), len(preloaded), strings.Join(lazy, ", "))
	b.tree.conditions = map[string]bool{
		"HAS_FILES": hasFiles, "HAS_PRELOADS": hasPreloads, "HAS_LAZY_FILES": hasLazyFiles,
		"HAS_CHANNELS": m.importsAny("fd_pipe", "sock_pair", "sock_open"),
		// SDL_GetPrefPath has this text, and so has a program that names the folder itself.
		"KEEPS_PREFS": hasFiles && bytes.Contains(m.binary, []byte("/prefs")),
	}
	return nil
}

// packPreloaded returns the gzip of: the index's size as 32 bits, the index, and the files' contents in its order.
// The index is a JSON list, with [path, size] for a file and [path] for a directory. Later entries win.
func packPreloaded(bundles []*bundle.Bundle) ([]byte, error) {
	index := [][]any{}
	var contents []byte
	for _, from := range bundles {
		if err := from.Verify(); err != nil {
			return nil, err
		}
		for i := uint32(1); i < uint32(from.Len()); i++ {
			entry, _ := from.Entry(i) // it is verified
			if entry.IsDir {
				index = append(index, []any{from.Path(i)})
				continue
			}
			data := make([]byte, entry.Size)
			if _, err := from.ReadAt(&entry, data, 0); err != nil {
				return nil, err
			}
			index, contents = append(index, []any{from.Path(i), entry.Size}), append(contents, data...)
		}
	}
	text, _ := json.Marshal(index) // it has only strings and numbers
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	for _, part := range [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text, contents} {
		_, _ = w.Write(part) // a buffer takes everything
	}
	err := w.Close()
	return packed.Bytes(), err
}

// addLazyFiles returns an expression for each one's path, its address and, if that is known, its size.
func (b *build) addLazyFiles() (list []string, err error) {
	for _, spec := range b.LazyFiles {
		if strings.Contains(spec.Source, "://") {
			u, err := url.Parse(spec.Source)
			if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
				return nil, fmt.Errorf("the lazy file %s: give a local file, or an http or https URL without a password", spec.FilePath())
			}
			list = append(list, fmt.Sprintf("[%s, new URL(%s)]", quote(spec.FilePath()), quote(spec.Source)))
			continue
		}
		data, err := os.ReadFile(spec.Source)
		if err != nil {
			return nil, fmt.Errorf("the lazy file %s: %w", spec.FilePath(), err)
		}
		list = append(list, fmt.Sprintf("[%s, %s, %d]", quote(spec.FilePath()), address(b.addByContent(".lazy", data)), len(data)))
	}
	return list, nil
}
