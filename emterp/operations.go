package emterp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/emterp/emterp/internal/host"
)

// ErrUnclaimed reports that a restored or forked guest waits in an import that nothing is going to
// complete. The instance is unchanged, and can go on after [Instance.Pending].
var ErrUnclaimed = errors.New("the guest was saved inside an import: take its operation from Instance.Pending, and complete or retry it")

// Operation is one call of an import registered with [Imports.Async] or [Imports.Deferred]. Any goroutine
// may complete it. The first completion counts; later ones, and any after the guest's call has ended
// or the instance is closed, do nothing.
type Operation struct {
	// ID counts an instance's operations from one. Snapshots and forks keep it, and go on counting from there.
	ID uint64
	// Module and Name name the import.
	Module, Name string
	// Args holds copies of the arguments. In a restored operation, a Go value's place is taken by its [Handle].
	Args []any
	// Restored says that the operation began before a snapshot or a fork, so its effect may have happened.
	Restored bool

	f      *goFunc
	args   []datum
	notify func()
	// Only the guest's goroutine uses these two.
	unclaimed bool
	packed    []datum

	mu      sync.Mutex
	ctx     context.Context
	cancel  context.CancelFunc
	values  []reflect.Value // the arguments, and once it is done the results
	err     error
	started bool
	done    bool
	// cutShort marks a failure that followed the end of the context. A snapshot leaves such an operation pending.
	cutShort bool
}

// Context ends with the context of the call that started the operation, when the guest has taken its
// results, or when the instance is closed.
func (op *Operation) Context() context.Context {
	op.mu.Lock()
	defer op.mu.Unlock()
	return op.ctx
}

// Complete gives the guest the import's results, without the error. It fails, and leaves the operation
// pending, only if they are not of the import's types. Byte slices are copied.
func (op *Operation) Complete(results ...any) error {
	types := op.f.results
	values := make([]reflect.Value, len(types))
	if len(results) != len(types) {
		return fmt.Errorf("%s has %d results, and was given %d", op.f.Import, len(types), len(results))
	}
	for i, t := range types {
		v := adapt(results[i], t)
		if !v.IsValid() || !v.Type().AssignableTo(t.Type) {
			return fmt.Errorf("result %d of %s is of type %s, and was given %T", i+1, op.f.Import, t.Type, results[i])
		}
		values[i] = v
	}
	op.settle(values, nil)
	return nil
}

// Fail ends the guest's call with a trap whose cause is an [ImportError] that holds err.
func (op *Operation) Fail(err error) {
	op.settle(nil, cmp.Or(err, errors.New("the operation failed")))
}

func (op *Operation) settle(results []reflect.Value, err error) {
	for i, v := range results {
		if op.f.results[i].kind == kindBytes {
			results[i] = reflect.ValueOf(bytes.Clone(v.Bytes()))
		}
	}
	op.mu.Lock()
	first := !op.done
	if first {
		op.done, op.values, op.err, op.cutShort = true, results, err, err != nil && op.ctx.Err() != nil
		if err == nil {
			op.keepBuffers()
		}
	}
	op.mu.Unlock()
	if first {
		op.notify()
	}
}

// Pending returns the operations that have not been completed, oldest first. There is more than one
// only if the guest has threads, or a call was made on top of a stopped one. After Restore or Fork,
// nothing works on them until the caller completes them or passes them to [Instance.Retry].
func (in *Instance) Pending() (pending []*Operation) {
	for _, op := range in.bindings().operations {
		op.unclaimed = false
		op.mu.Lock()
		if !op.done {
			pending = append(pending, op)
		}
		op.mu.Unlock()
	}
	return pending
}

// Retry runs the import of a restored operation again, under ctx and with the same ID and arguments.
// Handles among them must have been bound.
func (in *Instance) Retry(ctx context.Context, op *Operation) error {
	b := in.bindings()
	op.mu.Lock()
	idle := !op.started && !op.done
	op.mu.Unlock()
	if !idle || !slices.Contains(b.operations, op) {
		return fmt.Errorf("operation %d is running, has ended, or is another instance's", op.ID)
	}
	return b.begin(ctx, op)
}

func (b *bindings) newOperation(f *goFunc, id uint64, args []datum) *Operation {
	op := &Operation{ID: id, Module: f.Module, Name: f.Name, f: f, args: args, notify: b.notifier()}
	b.operations = append(b.operations, op)
	return op
}

// notifier holds no pointer to the instance, which a forgotten operation would keep alive.
func (b *bindings) notifier() func() {
	changed, wake := b.changed, b.in.engine.Env.Wake
	return func() {
		changed.Store(true)
		wake()
	}
}

func (op *Operation) setContext(parent context.Context) {
	if op.cancel != nil {
		op.cancel()
	}
	op.ctx, op.cancel = context.WithCancel(&importContext{Context: parent, operation: op})
}

func (b *bindings) begin(ctx context.Context, op *Operation) error {
	// The import may change its copy, while a snapshot reads the operation's.
	values, err := b.unpackAll(op.f.params, detach(slices.Clone(op.savedArgs())))
	if err != nil {
		return err
	}
	op.mu.Lock()
	idle := !op.done
	if idle {
		op.setContext(ctx)
		op.Args, op.values, op.started, op.unclaimed = interfaces(values), values, true, false
	}
	op.mu.Unlock()
	if idle && op.f.start != nil {
		op.f.start(op)
	}
	return nil
}

// launch starts an Async import.
func (op *Operation) launch() {
	op.mu.Lock()
	defer op.mu.Unlock()
	if !op.done {
		go op.run(op.ctx, op.values)
	}
}

func (op *Operation) run(ctx context.Context, args []reflect.Value) {
	var results []reflect.Value
	err := errors.New("the function ended its goroutine")
	defer func() {
		if value := recover(); value != nil {
			err = recovered(value)
		}
		op.settle(results, err)
	}()
	results, err = op.f.run(ctx, args)
}

var errNoOperation = errors.New("the snapshot holds no operation for this call")

func (f *goFunc) callAsync(service host.Service, c *host.Call) (status host.Status) {
	defer f.rescue(c, &status)
	b := service.(*bindings)
	if !c.Wait.Retry {
		from := slots(c.Stack)
		args, err := b.lift(f.params, &from, from.next)
		if err == nil {
			b.lastID++
			c.Wait.State[0] = int64(b.lastID)
			err = b.begin(c.Context, b.newOperation(f, b.lastID, detach(args)))
		}
		if err != nil {
			return f.end(c, err)
		}
		if !f.deferred { // whether the guest suspends must not depend on a race
			return c.Block(host.Transfer, host.Forever)
		}
	}
	at := slices.IndexFunc(b.operations, func(op *Operation) bool { return op.ID == uint64(c.Wait.State[0]) && op.f == f })
	if at < 0 {
		return f.end(c, errNoOperation)
	}
	results, done, err := b.outcome(b.operations[at])
	if !done {
		return c.Block(host.Transfer, host.Forever)
	}
	if err == nil {
		err = b.fillBuffers(b.operations[at], c.Stack)
	}
	if b.dropWhere(func(op *Operation) bool { return op.ID == uint64(c.Wait.State[0]) }); err == nil {
		err = f.deliver(b, c, results)
	}
	return f.end(c, err)
}

// outcome packs the results once, so that a snapshot and the guest get the same handles.
func (b *bindings) outcome(op *Operation) (results []datum, done bool, err error) {
	op.mu.Lock()
	defer op.mu.Unlock()
	if op.done && op.err == nil && op.packed == nil {
		op.packed, op.err = b.packAll(op.f.results, op.values)
	}
	return op.packed, op.done, op.err
}

// dropAbandoned ends the operations after an ID, once their call is over. Those that other threads wait for go on.
func (b *bindings) dropAbandoned(after uint64) {
	if len(b.operations) == 0 {
		return
	}
	awaited := map[uint64]bool{}
	for fn, wait := range b.in.engine.ThreadWaits {
		if _, isOurs := b.in.engine.Bindings[fn].Service.(*bindings); isOurs {
			awaited[uint64(wait.State[0])] = true
		}
	}
	b.dropWhere(func(op *Operation) bool { return !awaited[op.ID] && op.ID > after })
}

func (b *bindings) dropWhere(isOver func(*Operation) bool) {
	b.operations = slices.DeleteFunc(b.operations, func(op *Operation) bool {
		if !isOver(op) {
			return false
		}
		op.mu.Lock()
		defer op.mu.Unlock()
		if op.done = true; op.cancel != nil {
			op.cancel()
		}
		return true
	})
}
