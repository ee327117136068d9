package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// From WebAssembly's object file conventions.
const (
	segmentInfo = 5
	symbolTable = 8

	symbolFunction = 0
	symbolData     = 1
	symbolSection  = 3

	flagWeak         = 0x01
	flagLocal        = 0x02
	flagUndefined    = 0x10
	flagExported     = 0x20
	flagExplicitName = 0x40
	flagNoStrip      = 0x80
)

const archiveMagic = "!<arch>\n"

var errNotObject = errors.New("not a C or C++ source, a WebAssembly object or an archive; rebuild it with `emterp cc -c`")

// objectFile is a decoded object.
type objectFile struct {
	*wasm.Module
	archived bool
	symbols  []objectSymbol
	segments []string // the names of the data segments
}

type objectSymbol struct {
	kind  byte
	flags uint32
	name  string // empty for an import without a name of its own
	index uint32 // of the function, or of the data's segment
	size  uint32 // of the data
	// lowFlags points into the object, at the byte that holds the first seven flags.
	lowFlags *byte
	// nameBytes is the name's place in the object.
	nameBytes []byte
}

// eachObject visits an object, or the members of an archive.
func eachObject(data []byte, visit func(*objectFile)) error {
	read := func(data []byte, archived bool) error {
		o, err := readObject(data)
		if err == nil {
			o.archived = archived
			visit(o)
		}
		return err
	}
	rest, isArchive := bytes.CutPrefix(data, []byte(archiveMagic))
	if !isArchive {
		return read(data, false)
	}
	const headerSize = 60
	for len(rest) >= headerSize {
		name := strings.TrimSpace(string(rest[:16]))
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		if rest = rest[headerSize:]; err != nil || size < 0 || size > len(rest) {
			return errors.New("the archive is damaged")
		}
		member := rest[:size]
		rest = rest[min(size+size%2, len(rest)):]
		if length, ok := strings.CutPrefix(name, "#1/"); ok { // BSD puts the name before the contents
			n, _ := strconv.Atoi(length)
			n = min(max(n, 0), size)
			name, member = strings.TrimRight(string(member[:n]), "\x00"), member[n:]
		}
		if name == "/" || name == "//" || name == "/SYM64/" || strings.HasPrefix(name, "__.SYMDEF") {
			continue
		}
		if err := read(member, true); err != nil {
			return fmt.Errorf("member %s: %w", strings.TrimSuffix(name, "/"), err)
		}
	}
	return nil
}

func readObject(data []byte) (*objectFile, error) {
	m, err := wasm.Decode(data)
	if errors.Is(err, wasm.ErrNotWasm) || err == nil && m.Custom("linking") == nil {
		return nil, errNotObject
	} else if err != nil {
		return nil, err
	}
	o := &objectFile{Module: m}
	linking := wasm.Reader{Data: m.Custom("linking")}
	for linking.U32(); linking.More(); {
		kind := linking.Byte()
		r := &wasm.Reader{Data: linking.Bytes(linking.U32())}
		switch kind {
		case symbolTable:
			o.symbols = wasm.Vector(r, func() objectSymbol { return readObjectSymbol(r) })
		case segmentInfo:
			o.segments = wasm.Vector(r, func() string {
				name, _, _ := r.Bytes(r.U32()), r.U32(), r.U32() // with its alignment and flags
				return string(name)
			})
		}
		if r.Err != nil {
			return nil, r.Err
		}
	}
	return o, linking.Err
}

func readObjectSymbol(r *wasm.Reader) objectSymbol {
	s := objectSymbol{kind: r.Byte()}
	if r.More() {
		s.lowFlags = &r.Data[r.Pos]
	}
	s.flags = r.U32()
	defined := s.flags&flagUndefined == 0
	if s.kind != symbolData {
		s.index = r.U32()
	}
	if s.kind == symbolData || s.kind != symbolSection && (defined || s.flags&flagExplicitName != 0) {
		s.nameBytes = r.Bytes(r.U32())
		s.name = string(s.nameBytes)
	}
	if s.kind == symbolData && defined {
		s.index, _, s.size = r.U32(), r.U32(), r.U32() // the second is the offset
	}
	return s
}

// objectFunc is a function that an object defines or refers to.
type objectFunc struct {
	name           string
	signature      wasm.FuncType
	defined, taken bool // taken is set if the object uses its address
}

func (o *objectFile) functions() (funcs []objectFunc) {
	taken := map[uint64]bool{}
	for _, e := range o.Elems {
		for _, item := range e.Items {
			taken[item.Lo] = true
		}
	}
	for _, s := range o.symbols {
		if f, isFunc := o.function(s); isFunc {
			f.taken = taken[uint64(s.index)]
			funcs = append(funcs, f)
		}
	}
	return funcs
}

func (o *objectFile) function(s objectSymbol) (f objectFunc, isFunc bool) {
	if s.kind != symbolFunction || int64(s.index) >= int64(len(o.Funcs)) || int64(o.Funcs[s.index].Type) >= int64(len(o.Types)) {
		return f, false
	}
	from := o.Funcs[s.index].Import
	if s.name == "" && from != nil {
		s.name = from.Name
	}
	return objectFunc{name: s.name, signature: *o.FuncType(s.index), defined: from == nil}, true
}
