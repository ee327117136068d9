package whitelist

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Recorder collects the stacks at one run's suspensions, and each function's work.
// It is not safe for concurrent use.
type Recorder struct {
	m        *wasm.Module
	work     []int64
	frames   []frame // a tree of all stacks; the first is its root
	children map[frameKey]uint32
	// The previous stack, as functions and as frames.
	stack, path []uint32
}

type frameKey struct{ parent, fn uint32 }

type frame struct {
	frameKey
	suspensions int64 // those whose stack ends here
}

// NewRecorder starts an empty trace of a module.
func NewRecorder(module wasmtype.Module) *Recorder {
	m := wasm.Of(module)
	return &Recorder{m: m, work: make([]int64, len(m.Funcs)), frames: make([]frame, 1), children: map[frameKey]uint32{}}
}

// Suspension records one stop. The stack has the outermost function first and the import last.
// It allocates only for a stack that it has not seen.
func (r *Recorder) Suspension(stack []uint32) {
	shared, previous := 0, r.stack[:min(len(stack), len(r.stack))]
	for shared < len(previous) && previous[shared] == stack[shared] {
		shared++
	}
	r.stack, r.path = append(r.stack[:shared], stack[shared:]...), r.path[:shared]
	var at uint32
	if shared > 0 {
		at = r.path[shared-1]
	}
	for _, fn := range stack[shared:] {
		key := frameKey{at, fn}
		if at = r.children[key]; at == 0 {
			at = uint32(len(r.frames))
			r.children[key], r.frames = at, append(r.frames, frame{frameKey: key})
		}
		r.path = append(r.path, at)
	}
	r.frames[at].suspensions++
}

// Work adds to what function fn did itself, apart from its callees. Only the units' proportions matter.
func (r *Recorder) Work(fn uint32, units int64) { r.work[fn] += max(units, 0) }

// traceFile is the stored form of a trace, as JSON.
type traceFile struct {
	Format    string      `json:"format"`
	Version   int         `json:"version"`
	Build     string      `json:"build"`
	Functions []traceFunc `json:"functions"`
	// Frames is the tree of stacks. Each holds its parent's place here (-1 for none, and always less
	// than its own), its function's place in Functions, and the number of stacks that end at it.
	Frames [][3]int64 `json:"frames"`
}

type traceFunc struct {
	Index  uint32 `json:"index"`
	Name   string `json:"name,omitempty"`
	Import bool   `json:"import,omitempty"`
	Work   int64  `json:"work,omitempty"`
}

const (
	traceFormat  = "emterp trace"
	traceVersion = 1
)

// WriteTo writes the trace so far.
func (r *Recorder) WriteTo(w io.Writer) (int64, error) {
	file := traceFile{traceFormat, traceVersion, buildID(r.m), []traceFunc{}, make([][3]int64, 0, len(r.frames))}
	onStack := make([]bool, len(r.work))
	for _, f := range r.frames[1:] {
		onStack[f.fn] = true
	}
	place := make([]int64, len(r.work))
	for fn, work := range r.work {
		if work == 0 && !onStack[fn] {
			continue
		}
		f := traceFunc{Index: uint32(fn), Name: r.m.Funcs[fn].Name, Work: work}
		if from := r.m.Funcs[fn].Import; from != nil {
			f.Name, f.Import = from.String(), true
		}
		place[fn], file.Functions = int64(len(file.Functions)), append(file.Functions, f)
	}
	for _, f := range r.frames[1:] {
		file.Frames = append(file.Frames, [3]int64{int64(f.parent) - 1, place[f.fn], f.suspensions})
	}
	data, err := json.Marshal(file)
	if err != nil {
		return 0, err
	}
	n, err := w.Write(append(data, '\n'))
	return int64(n), err
}

// buildID is the same for two modules whose function indices mean the same code.
func buildID(m *wasm.Module) string {
	hash := sha256.New()
	var header wasm.Writer
	for fn := range m.Funcs {
		f := &m.Funcs[fn]
		header = header[:0]
		if f.Import != nil {
			header.Name(f.Import.String())
		}
		header.Len(len(f.Code))
		hash.Write(header)
		hash.Write(f.Code)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
