// Package memo keeps in the cache what is slow to work out about a module.
package memo

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
)

// Memo keeps the slow steps' results for one module in the cache. The zero value keeps nothing.
type Memo struct {
	folder cache.Folder
	prefix string
}

// worthwhileSize is the size of a module from which the cache is faster than the work.
const worthwhileSize = 64 << 10

// For returns the Memo of a decoded module.
func For(folder cache.Folder, m *wasm.Module) Memo {
	if len(m.Source) < worthwhileSize || cache.Build() == "" {
		return Memo{}
	}
	return Memo{folder, prefixOf(m)}
}

func prefixOf(m *wasm.Module) string { return fmt.Sprintf("%s %x", cache.Build(), m.Digest()) }

// Key names what this build of emterp makes of a module of any size, if the build can be told from others.
func Key(m *wasm.Module, parts ...string) (key cache.Key, usable bool) {
	if cache.Build() == "" || m.Digest == nil {
		return key, false
	}
	return cache.KeyOf(append(parts, prefixOf(m))...), true
}

func (memo Memo) key(step, inputs string) cache.Key { return cache.KeyOf(memo.prefix, step, inputs) }

// Bytes returns what compute gave, or gives, for a step whose other inputs are given.
func Bytes(memo Memo, step string, inputs string, compute func() []byte) []byte {
	if memo.prefix == "" {
		return compute()
	}
	key := memo.key(step, inputs)
	data, found := memo.folder.Get(key)
	if !found {
		data = compute()
		memo.folder.Put(key, data)
	}
	return data
}

// Value is Bytes for a result that gob can encode.
func Value[T any](memo Memo, step string, inputs string, compute func() T) (result T) {
	if memo.prefix == "" {
		return compute()
	}
	computed := false
	data := Bytes(memo, step, inputs, func() []byte {
		var data bytes.Buffer
		result, computed = compute(), true
		_ = gob.NewEncoder(&data).Encode(result) // what is not whole fails to decode
		return data.Bytes()
	})
	if !computed && gob.NewDecoder(bytes.NewReader(data)).Decode(&result) != nil {
		return compute()
	}
	return result
}
