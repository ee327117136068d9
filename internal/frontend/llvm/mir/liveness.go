package mir

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Following values through blocks may take searchPerStep visits for each instruction of the function.
// After that, a value that lives in more than shortSearch blocks counts as living everywhere.
const (
	searchPerStep = 64
	shortSearch   = 32
)

// variable is a value that needs a local, or several that share one.
type variable struct {
	value   *Value
	defined int32
	lastUse int32 // one past its place in Func.uses
	life    spanSet
	merged  *variable
	local   int32
}

// use is a read of a variable, linked to the one before.
type use struct {
	block          *Block
	step, previous int32
}

type blockLiveness struct {
	span
	visitor *variable
	until   int32 // how far the visitor lives in this block
}

type liveness struct {
	*Func
	variables      []*variable
	step           int32
	budget         int
	touched, stack []*Block
}

// findLiveness returns the variables with their spans, in the order of their definitions.
func (f *Func) findLiveness(order []*Block) ([]*variable, error) {
	f.uses = f.uses[:0]
	l := liveness{Func: f}
	for _, param := range f.params {
		l.define(param)
	}
	for _, b := range order {
		b.live.start = l.step
		for _, phi := range b.phis {
			l.define(phi)
		}
		l.step++
		for _, v := range b.values {
			l.number(v)
		}
		l.number(b.end)
		for _, e := range b.succs {
			for _, phi := range e.to.phis {
				if arg := phi.args[e.index]; arg.block != nil {
					l.read(arg, b)
				}
			}
		}
		l.step++
		b.live.end = l.step
	}
	l.budget = searchPerStep * int(l.step)
	for _, v := range l.variables {
		if !l.follow(v) {
			return nil, errors.New("a value is used where its definition may not have run")
		}
	}
	return l.variables, nil
}

func (l *liveness) variableOf(v *Value) *variable {
	if v.variable == nil {
		v.variable = &l.variablePool.take(1)[0]
		v.variable.value, v.variable.local = v, -1
	}
	return v.variable
}

func (l *liveness) define(v *Value) {
	l.variableOf(v).defined = l.step
	l.variables = append(l.variables, v.variable)
}

func (l *liveness) read(v *Value, b *Block) {
	l.uses = append(l.uses, use{b, l.step, l.variableOf(v).lastUse})
	v.variable.lastUse = int32(len(l.uses))
}

// number walks a tree in the order in which it runs.
func (l *liveness) number(v *Value) {
	for i, arg := range v.args {
		if !v.computedAt(i) {
			l.read(arg, v.block)
			l.step++
		} else if arg.block != nil {
			l.number(arg)
		}
	}
	if v.needsLocal() {
		l.define(v)
		l.step++
	}
}

// follow walks back from each use of v to its definition. It fails if it reaches the entry instead.
func (l *liveness) follow(v *variable) bool {
	home := v.value.block
	home.live.visitor, home.live.until = v, v.defined+1
	l.touched, l.stack = append(l.touched[:0], home), l.stack[:0]
	reach := func(b *Block, until int32) {
		if b.live.visitor != v {
			b.live.visitor, b.live.until = v, until
			l.touched, l.stack = append(l.touched, b), append(l.stack, b)
		}
		b.live.until = max(b.live.until, until)
	}
	for i := v.lastUse; i > 0; i = l.uses[i-1].previous {
		reach(l.uses[i-1].block, l.uses[i-1].step+1)
	}
	for visits := 0; len(l.stack) > 0; {
		b := l.stack[len(l.stack)-1]
		l.stack = l.stack[:len(l.stack)-1]
		if len(b.preds) == 0 {
			return false
		}
		visits += len(b.preds)
		if l.budget -= len(b.preds); l.budget < 0 && visits > shortSearch {
			v.life.extend(span{0, math.MaxInt32})
			return true
		}
		for _, p := range b.preds {
			reach(p, p.live.end)
		}
	}
	slices.SortFunc(l.touched, func(a, b *Block) int { return cmp.Compare(a.live.start, b.live.start) })
	for _, b := range l.touched {
		s := span{b.live.start, b.live.until}
		if b == home {
			s.start = v.defined
		}
		v.life.extend(s)
	}
	return true
}
