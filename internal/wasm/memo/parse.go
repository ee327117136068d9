package memo

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"sync"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// Parse is lowering.Parse, but takes the cache's word for what this build has validated or lowered before.
func Parse(folder cache.Folder, source []byte) (*wasm.Module, error) {
	shell, err := wasm.Shell(source)
	if err != nil {
		return nil, err
	}
	// Hashing takes as long as decoding, so they go side by side. A module that is in the cache lowered needs only the first.
	decode := sync.OnceValues(func() (*wasm.Module, error) { return outline(source) })
	if len(source) >= worthwhileSize {
		go decode() //nolint:errcheck // the next call has the result
	}
	memo := For(folder, shell)
	result, isLowered := storedLowering(memo)
	if !isLowered {
		m, err := decode()
		if err == nil {
			m.Digest, err = shell.Digest, addFacts(memo, "facts", m)
		}
		if err != nil {
			return nil, err
		}
		if !lowering.Needed(m) {
			return m, nil
		}
		if result, err = lowering.Lower(m, lowering.Options{}); err != nil {
			return nil, err
		}
		var stored sync.WaitGroup
		stored.Go(func() { storeLowering(memo, result) })
		defer stored.Wait()
	}
	return result.Module(shell, func(lowered []byte) (*wasm.Module, error) {
		m, err := outline(lowered)
		if err == nil {
			err = addFacts(memo, "lowered facts", m)
		}
		return m, err
	})
}

// storeLowering writes the anchors by hand, and the rest with gob. The module follows, so that it can be used in place.
func storeLowering(memo Memo, result lowering.Result) {
	if memo.prefix == "" {
		return
	}
	var w wasm.Writer
	for _, anchors := range []*wasm.Anchors{&result.ToSites, &result.FromSites} {
		w.Len(len(*anchors))
		for _, a := range *anchors {
			w = binary.LittleEndian.AppendUint64(w, uint64(a.Original)<<32|uint64(a.Lowered))
		}
		*anchors = nil
	}
	var rest bytes.Buffer
	if gob.NewEncoder(&rest).Encode(result.Lowering) == nil {
		w.Sized(rest.Bytes())
		memo.folder.Put(memo.key("lowered", ""), append(w, result.Binary...))
	}
}

func storedLowering(memo Memo) (result lowering.Result, found bool) {
	if memo.prefix == "" {
		return result, false
	}
	data, found := memo.folder.Get(memo.key("lowered", ""))
	if !found {
		return result, false
	}
	return decodeLowering(data)
}

func decodeLowering(data []byte) (result lowering.Result, whole bool) {
	r := wasm.Reader{Data: data}
	for _, anchors := range []*wasm.Anchors{&result.ToSites, &result.FromSites} {
		*anchors = make(wasm.Anchors, r.Count())
		for i := range *anchors {
			both := r.Fixed(8)
			(*anchors)[i] = wasm.Anchor{Original: uint32(both >> 32), Lowered: uint32(both)}
		}
	}
	whole = gob.NewDecoder(bytes.NewReader(r.Bytes(r.U32()))).Decode(&result.Lowering) == nil
	result.Binary = data[r.Pos:]
	return result, whole
}

func outline(source []byte) (*wasm.Module, error) {
	m, err := wasm.Decode(source)
	if err == nil {
		err = m.ValidateOutline()
	}
	return m, err
}

// addFacts validates a module's code, unless the cache has what that finds.
func addFacts(memo Memo, step string, m *wasm.Module) (err error) {
	checked := false
	facts := Bytes(memo, step, "", func() []byte {
		if checked, err = true, m.ValidateBodies(); err != nil {
			return nil
		}
		return encodeFacts(m)
	})
	if !checked && !decodeFacts(m, facts) { // the cache does not keep an error
		err = m.ValidateBodies()
	}
	return err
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
