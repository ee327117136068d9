package memo

import (
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// Parse is lowering.Parse, but takes the cache's word for what this build has validated or lowered before.
func Parse(folder cache.Folder, source []byte) (*wasm.Module, error) {
	m, err := validated(folder, source)
	if err != nil {
		return nil, err
	}
	if !lowering.Needed(m) {
		return m, nil
	}
	result := Value(For(folder, m), "lowered", "", func() lowering.Result {
		result, _ := lowering.Lower(m, lowering.Options{})
		return result
	})
	if len(result.Binary) == 0 { // the cache does not keep an error
		return lowering.Parse(source, lowering.Options{})
	}
	return result.Module(m, func(lowered []byte) (*wasm.Module, error) { return validated(folder, lowered) })
}

func validated(folder cache.Folder, source []byte) (*wasm.Module, error) {
	digest := wasm.DigestOf(source)
	if len(source) >= worthwhileSize {
		go digest() // it takes as long as decoding
	}
	m, err := wasm.Decode(source)
	if err == nil {
		err = m.ValidateOutline()
	}
	if err != nil {
		return nil, err
	}
	m.Digest = digest
	checked := false
	facts := Bytes(For(folder, m), "facts", "", func() []byte {
		if checked, err = true, m.ValidateBodies(); err != nil {
			return nil
		}
		return encodeFacts(m)
	})
	if !checked && !decodeFacts(m, facts) { // the cache does not keep an error
		err = m.ValidateBodies()
	}
	return m, err
}

// encodeFacts does without gob, which would be a tenth of a large module's start.
func encodeFacts(m *wasm.Module) []byte {
	var w wasm.Writer
	for fn := range m.Funcs {
		f := &m.Funcs[fn].Facts
		w.Len(f.Instructions)
		w.Len(f.Loops)
		w.Len(f.MaxOperands)
		w.U32(uint32(f.Kinds))
		for _, list := range [...][]uint32{f.Calls, f.RefFuncs, f.Globals, f.TablesWritten} {
			w.Len(len(list))
			for _, index := range list {
				w.U32(index)
			}
		}
		w.Len(len(f.IndirectCalls))
		for _, call := range f.IndirectCalls {
			w.U32(call.Table)
			w.U32(call.Type)
		}
	}
	return w
}

func decodeFacts(m *wasm.Module, data []byte) bool {
	r, room := wasm.Reader{Data: data}, make([]uint32, 0, len(data))
	for fn := range m.Funcs {
		f := &m.Funcs[fn].Facts
		f.Instructions, f.Loops, f.MaxOperands, f.Kinds = int(r.U32()), int(r.U32()), int(r.U32()), wasm.Flags(r.U32())
		for _, list := range [...]*[]uint32{&f.Calls, &f.RefFuncs, &f.Globals, &f.TablesWritten} {
			start := len(room)
			for range r.Count() {
				room = append(room, r.U32())
			}
			if len(room) > start {
				*list = room[start:len(room):len(room)]
			}
		}
		for range r.Count() {
			f.IndirectCalls = append(f.IndirectCalls, wasm.IndirectCall{Table: r.U32(), Type: r.U32()})
		}
	}
	return r.Err == nil
}
