package llvm

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/sys/cache"
)

// compileCached is Compile through the cache, where all sources are text.
func compileCached(folder cache.Folder, sources []Source, relocatable bool) (*Output, error) {
	if cache.Build() == "" || slices.ContainsFunc(sources, func(s Source) bool { return s.Module != nil }) {
		return Compile(sources, relocatable)
	}
	parts := [][]byte{fmt.Appendln(nil, "llvm", cache.Build(), relocatable)}
	for _, s := range sources {
		parts = append(parts, []byte(s.Name), []byte(s.Folder), s.Text)
	}
	key, out := cache.KeyOf(parts...), new(Output)
	if entry, ok := folder.Get(key); ok && gob.NewDecoder(bytes.NewReader(entry)).Decode(out) == nil {
		return out, nil
	}
	out, err := Compile(sources, relocatable)
	if err != nil {
		return nil, err
	}
	var entry bytes.Buffer
	if gob.NewEncoder(&entry).Encode(out) == nil {
		folder.Put(key, entry.Bytes())
	}
	return out, nil
}
