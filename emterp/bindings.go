package emterp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/wasm"
)

// bindings is the host.Service that holds what lies between an instance and its embedder.
type bindings struct {
	in          *Instance
	imports     *Imports
	metered     bool
	lastContext *importContext
	handles     Handles
	wazero      *wazeroModule

	operations []*Operation
	lastID     uint64
	// changed is set when an operation is completed, which makes a frozen copy stale.
	changed *atomic.Bool

	driven *drivenCall
	torn   bool // see ErrTorn
}

func startImports(in *Instance, c *Config) (host.Service, error) {
	return &bindings{in: in, imports: c.Imports, metered: c.Fuel > 0, handles: Handles{owner: in}, changed: new(atomic.Bool)}, nil
}

func (in *Instance) bindings() *bindings { return in.services[0].(*bindings) }

func (b *bindings) Close() error {
	b.dropWhere(func(*Operation) bool { return true })
	b.handles.clear()
	b.lastContext = nil
	return nil
}

// unclaimed reports whether the guest waits for a restored operation that the embedder has not seen.
func (b *bindings) unclaimed() bool {
	return slices.ContainsFunc(b.operations, func(op *Operation) bool { return op.unclaimed })
}

func (b *bindings) Save() (record.Parts, error) {
	if b.lastID == 0 && b.handles.last == 0 && b.driven == nil && !b.torn {
		return nil, nil
	}
	whole := savedBindings{LastID: b.lastID, Driven: b.driven, Torn: b.torn}
	for _, op := range b.operations {
		saved := savedOperation{ID: op.ID, Module: op.f.Module, Name: op.f.Name, Signature: op.f.letters(), Args: op.savedArgs()}
		if results, done, err := b.outcome(op); done && !op.cutShort {
			saved.Args = op.savedArgs() // it may have filled its buffers just now
			if saved.Done, saved.Results = true, results; err != nil {
				saved.Failure = new(err.Error())
			}
		}
		whole.Operations = append(whole.Operations, saved)
	}
	whole.LastHandle, whole.Handles = b.handles.last, b.handles.values.Keys()
	w := bindingsFormat.NewWriter()
	whole.write(w)
	return w.Parts(), nil
}

var errBindingsDamaged = errors.New("the saved imports are damaged")

func (b *bindings) Restore(data []byte) error {
	var decoded savedBindings
	if err := bindingsFormat.Read(data, decoded.read); err != nil {
		return err
	}
	if len(decoded.Handles) > MaxHandles || len(decoded.Operations) > state.MaxTasks+state.MaxThreads || !decoded.Driven.fits(b.in.program.engine.Module) {
		return errBindingsDamaged
	}
	b.lastID, b.driven, b.handles.last, b.torn = decoded.LastID, decoded.Driven, decoded.LastHandle, decoded.Torn
	b.handles.clear()
	for _, h := range decoded.Handles {
		b.handles.values.Set(h, nil)
	}
	for i := range decoded.Operations {
		if err := b.restoreOperation(&decoded.Operations[i]); err != nil {
			return err
		}
	}
	return nil
}

func (b *bindings) restoreOperation(saved *savedOperation) error {
	name := wasm.Import{Module: saved.Module, Name: saved.Name}
	found := b.imports.find(name)
	if found == nil || !found.Suspends || found.written.letters() != saved.Signature {
		return fmt.Errorf("the guest was saved inside the import %s: register it with Async or Deferred, and with the same Go types", name)
	}
	f := found.written
	if len(saved.Args) != len(f.params) || saved.Done && saved.Failure == nil && len(saved.Results) != len(f.results) {
		return errBindingsDamaged
	}
	types := slices.Clone(f.params)
	for i, t := range types {
		if t.kind == kindObject {
			types[i] = natural[wasm.ExternRef]
		}
	}
	args, err := b.unpackAll(types, detach(slices.Clone(saved.Args)))
	op := b.newOperation(f, saved.ID, saved.Args)
	op.Args, op.Restored, op.done, op.unclaimed, op.packed = interfaces(args), true, saved.Done, !saved.Done, saved.Results
	if op.setContext(context.Background()); saved.Done && saved.Failure != nil {
		op.err = errors.New(*saved.Failure)
	}
	return err
}
