package snapshot

import (
	"cmp"
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/wasm"
)

// maxItems bounds the entries of all lists together.
const maxItems = 2*state.MaxSlots + state.MaxTableElements

// codec reads a snapshot from in or, if that is nil, writes it to out. So the layout is stated once.
type codec struct {
	in      *decoder
	out     record.Writer
	items   int
	version uint32
}

type integer interface {
	~uint8 | ~uint32 | ~uint64 | ~int64 | ~int
}

func number[T integer](c *codec, n *T) {
	if c.in == nil {
		c.out.Writer = binary.AppendUvarint(c.out.Writer, uint64(*n))
		return
	}
	value := c.in.number()
	if *n = T(value); uint64(*n) != value {
		c.in.fail(damaged(errRange))
	}
}

func (c *codec) flag(set *bool) {
	var n uint8
	if *set {
		n = 1
	}
	number(c, &n)
	if c.in != nil {
		*set = n != 0
	}
}

func (c *codec) service(s *Service) {
	c.text(&s.Name)
	if c.in != nil {
		s.Data = c.in.serviceData()
		return
	}
	parts := s.Parts
	if parts == nil {
		parts = record.Parts{s.Data}
	}
	c.out.Len(parts.Len())
	for _, part := range parts {
		c.out.Borrow(part)
	}
}

func (c *codec) text(s *string) {
	if c.in == nil {
		c.out.Name(*s)
	} else {
		*s = c.in.text()
	}
}

// list codes items that each count as weight against maxItems.
func list[T any](c *codec, items *[]T, weight int, item func(*T)) {
	if c.in == nil {
		c.items += weight * len(*items)
		c.out.Len(len(*items))
		for i := range *items {
			item(&(*items)[i])
		}
		return
	}
	n := c.in.count()
	if c.items += weight * n; c.items > maxItems {
		c.in.fail(damaged(errors.New("more frames and values than an instance can hold")))
	}
	c.in.take(n * int(unsafe.Sizeof((*items)[0])))
	for i := 0; i < n && c.in.err == nil; i++ {
		if i == len(*items) {
			*items = extended(*items, n)
		}
		item(&(*items)[i])
	}
}

// large is the weight of an item that takes several times a value's memory.
const large = 8

func (c *codec) snapshot(s *Snapshot) {
	for i := range s.Module {
		number(c, &s.Module[i])
	}
	c.state(&s.State)
	list(c, &s.Names, large, func(n *Name) {
		number(c, &n.Func)
		c.text(&n.Text)
	})
	list(c, &s.Services, large, c.service)
	if c.version < Version {
		return
	}
	for i := range s.Base {
		number(c, &s.Base[i])
	}
	number(c, &s.Log)
}

func (c *codec) state(s *state.Instance) {
	number(c, &s.Pages)
	number(c, &s.Serial)
	number(c, &s.Clock)
	number(c, &s.FuelUsed)
	c.values(&s.Globals)
	list(c, &s.Tables, 1, c.numbers)
	list(c, &s.DroppedData, 1, c.flag)
	list(c, &s.DroppedElems, 1, c.flag)
	list(c, &s.Tasks, large, c.task)
	list(c, &s.Fibers, large, func(f *state.Fiber) {
		number(c, &f.Key)
		number(c, &f.SP)
		c.stack(&f.Stack)
	})
	if c.version == PlainVersion {
		return
	}
	threaded := s.Threads != nil
	if c.flag(&threaded); threaded {
		s.Threads = cmp.Or(s.Threads, new(state.Threads))
		c.threads(s.Threads)
	}
}

func (c *codec) task(t *state.Task) {
	number(c, &t.ID)
	number(c, &t.Kind)
	number(c, &t.Func)
	number(c, &t.CallerSP)
	c.flag(&t.MovedSP)
	if c.version > PlainVersion {
		c.values(&t.Registers)
	}
	c.stack(&t.Stack)
}

func (c *codec) numbers(numbers *[]uint32) { list(c, numbers, 1, func(n *uint32) { number(c, n) }) }

func (c *codec) threads(t *state.Threads) {
	list(c, &t.All, large, func(t *state.Thread) {
		number(c, &t.ID)
		number(c, &t.Status)
		number(c, &t.Cancel)
		c.values(&t.Globals)
		c.numbers(&t.Words)
		list(c, &t.Tasks, large, c.task)
	})
	c.numbers(&t.Ready)
	number(c, &t.TurnEnd)
	number(c, &t.Random)
	c.flag(&t.Seeded)
	number(c, &t.Refusals)
	number(c, &t.LastID)
	number(c, &t.LastTicket)
	c.numbers(&t.Words)
}

func (c *codec) stack(s *state.Stack) {
	number(c, &s.Task)
	list(c, &s.Frames, large, c.frame)
	waiting := s.Pending != nil
	if c.flag(&waiting); waiting {
		if s.Pending == nil {
			c.in.take(int(unsafe.Sizeof(*s.Pending)))
			s.Pending = new(state.Pending)
		}
		c.pending(s.Pending)
	}
	list(c, &s.Jumps, large, func(j *state.Jump) {
		number(c, &j.Serial)
		list(c, &j.Targets, large, func(t *state.JumpTarget) {
			number(c, &t.Buffer)
			number(c, &t.SP)
			c.frame(&t.Frame)
		})
	})
}

func (c *codec) pending(p *state.Pending) {
	number(c, &p.Func)
	c.values(&p.Args)
	c.flag(&p.Wait.Retry)
	number(c, &p.Wait.Kind)
	number(c, &p.Wait.Until)
	for i := range p.Wait.State {
		number(c, &p.Wait.State[i])
	}
}

func (c *codec) frame(f *state.Frame) {
	number(c, &f.Func)
	number(c, &f.Offset)
	c.flag(&f.Calling)
	number(c, &f.Mark)
	c.values(&f.Locals)
	c.values(&f.Operands)
}

func (c *codec) values(values *[]state.Value) {
	list(c, values, 1, func(v *state.Value) {
		number(c, &v.Type)
		if number(c, &v.Lo); v.Type == wasm.V128 {
			number(c, &v.Hi)
		}
	})
}
