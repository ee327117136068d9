package bind

import (
	"context"
	"errors"
	"fmt"
)

// Object is a C++ object, seen as one class.
type Object struct {
	guest *Guest
	identity
	life  *life
	bases []*Object
	// whole is the object that this is a base of, or else itself.
	whole *Object
}

type identity struct {
	address uint32
	class   int
}

// life is shared by all that the host holds of one object.
type life struct {
	ended string // how, once it has
	busy  int    // the calls that use it
	// borrowed marks what the host may not destroy. It ends with its owner, if that is known.
	borrowed   bool
	owner      *life
	identities []identity
}

func (g *Guest) end(l *life, how string) {
	for _, id := range l.identities {
		if g.lives[id] == l {
			delete(g.lives, id)
		}
	}
	l.ended, l.identities = how, nil
}

// Address returns where the object is. That of nil is zero.
func (o *Object) Address() Address {
	if o == nil {
		return 0
	}
	return Address(o.address)
}

// Base returns the object as the class's i'th marked base.
func (o *Object) Base(i int) *Object { return o.bases[i] }

func (o *Object) className() string { return o.guest.description.Classes[o.class].Name }

var errNilObject = errors.New("the object is nil")

func (o *Object) isAlive() bool {
	return o != nil && o.life.ended == "" && (o.life.owner == nil || o.life.owner.ended == "")
}

// absence is the error of an object that is not alive.
func (o *Object) absence() error {
	switch {
	case o == nil:
		return errNilObject
	case o.life.ended == "":
		return fmt.Errorf("%w: this %s belongs to an object that %s", ErrDestroyed, o.className(), o.life.owner.ended)
	}
	return fmt.Errorf("%w: this %s %s", ErrDestroyed, o.className(), o.life.ended)
}

// holder is the life that destroying would end.
func (l *life) holder() *life {
	if l.owner != nil {
		return l.owner
	}
	return l
}

// Call is [Guest.Call] for a method. The first argument is a place for the object's address.
func (o *Object) Call(ctx context.Context, fn int, args ...uint64) (uint64, error) {
	if !o.isAlive() || o.guest.mayStop {
		return o.callStoppably(ctx, fn, args)
	}
	holder := o.life.holder()
	args[0] = uint64(o.address)
	holder.busy++
	result, err := o.guest.Call(ctx, fn, args...)
	holder.busy--
	return result, err
}

func (o *Object) callStoppably(ctx context.Context, fn int, args []uint64) (result uint64, err error) {
	c := o.Begin(ctx, fn)
	defer c.End(&err)
	args[0] = uint64(c.Use(o))
	return c.Invoke(args...), nil
}

// Begin is [Guest.Begin] for a method.
func (o *Object) Begin(ctx context.Context, fn int) *Call {
	if o == nil {
		return &Call{guest: new(Guest), fn: None, err: errNilObject}
	}
	return o.guest.Begin(ctx, fn)
}

// Destroy deletes the object.
func (o *Object) Destroy(ctx context.Context) (err error) {
	if !o.isAlive() {
		return o.absence()
	}
	fn := o.guest.description.Classes[o.whole.class].Destructor
	if fn == None {
		return fmt.Errorf("%s has no public destructor", o.whole.className())
	}
	c := o.Begin(ctx, fn)
	defer c.End(&err)
	c.Invoke(uint64(c.HandOver(o.whole)))
	return nil
}

// Use returns the address of an object, or zero for nil, and keeps it from being destroyed during the call.
func (c *Call) Use(o *Object) uint32 {
	switch {
	case o == nil:
	case o.guest != c.guest:
		c.refuse(fmt.Errorf("this %s is in another instance: find it in this one by its address", o.className()))
	case !o.isAlive():
		c.refuse(o.absence())
	default:
		holder := o.life.holder()
		holder.busy++
		c.busy = append(c.busy, holder)
	}
	return uint32(o.Address())
}

// HandOver is Use for an object that the guest takes over.
func (c *Call) HandOver(o *Object) uint32 {
	switch {
	case !o.isAlive():
	case o.life.borrowed:
		c.refuse(fmt.Errorf("this %s is a part of something else, or a reference, so it cannot be destroyed or handed over", o.className()))
	case o.life.busy > 0 || c.stoppedCallHas(o):
		c.refuse(fmt.Errorf("this %s is in use by a call, so it cannot be destroyed or handed over now", o.className()))
	default:
		c.consumed = append(c.consumed, o.life)
	}
	return c.Use(o)
}

// newObject makes an object and its bases, without a life.
func (c *Call) newObject(class int, address uint32, whole *Object) *Object {
	o := &Object{guest: c.guest, identity: identity{address, class}, whole: whole}
	if whole == nil {
		o.whole = o
	}
	for _, base := range c.guest.description.Classes[class].Bases {
		at := address
		for _, step := range base.Path {
			if step < 0 {
				step = int32(c.loadWord(c.loadWord(at) + uint32(step)))
			}
			at += uint32(step)
		}
		o.bases = append(o.bases, c.newObject(base.Class, at, o.whole))
	}
	return o
}

func (o *Object) each(visit func(*Object)) {
	visit(o)
	for _, base := range o.bases {
		base.each(visit)
	}
}

// knownLife returns the life that the host has for the object, under any of its classes.
func (o *Object) knownLife() (known *life) {
	o.each(func(view *Object) {
		if known == nil {
			known = o.guest.lives[view.identity]
		}
	})
	return known
}

func (o *Object) setLife(l *life) *Object {
	o.each(func(view *Object) {
		if view.life = l; !l.borrowed && o.guest.lives[view.identity] != l {
			o.guest.lives[view.identity], l.identities = l, append(l.identities, view.identity)
		}
	})
	return o
}

func (o *Object) contains(address uint32) bool {
	return o != nil && address-o.whole.address < o.guest.description.Classes[o.whole.class].Size
}

// Pointed returns an object that the guest gives by pointer, or has made for the host. receiver is that of the method, or nil.
func (c *Call) Pointed(class int, address uint32, receiver *Object) *Object {
	if receiver.contains(address) {
		return c.Referenced(class, address, receiver)
	}
	return c.find(class, address, nil, func() *life { return new(life) })
}

// Referenced returns an object that the guest gives by reference.
func (c *Call) Referenced(class int, address uint32, receiver *Object) *Object {
	return c.find(class, address, receiver, func() *life {
		l := &life{borrowed: true}
		if receiver != nil {
			l.owner = receiver.life.holder()
		} else if c.fn == None {
			c.temporary = append(c.temporary, l)
		}
		return l
	})
}

func (c *Call) find(class int, address uint32, receiver *Object, newLife func() *life) *Object {
	if address == 0 || c.err != nil {
		return nil
	}
	o := c.newObject(class, address, nil)
	if known := o.knownLife(); known != nil && (!receiver.contains(address) || known == receiver.life) {
		return o.setLife(known)
	}
	return o.setLife(newLife())
}

// At returns the object at an address.
func (g *Guest) At(class int, address Address) (o *Object, err error) {
	c := g.Begin(context.Background(), None)
	defer c.End(&err)
	if c.read(uint32(address), g.description.Classes[class].Size); address == 0 {
		c.refuse(errNull)
	}
	return c.Pointed(class, uint32(address), nil), nil
}

// Clone returns a copy of the object at an address.
func (c *Call) Clone(class int, at uint32) *Object {
	return c.Pointed(class, c.helper(c.guest.description.Classes[class].Clone, uint64(at)), nil)
}

// Copy builds a copy of an object at an address.
func (c *Call) Copy(class int, at uint32, o *Object) {
	if o == nil {
		c.refuse(errNilObject)
	}
	c.helper(c.guest.description.Classes[class].Copy, uint64(at), uint64(c.Use(o)))
}
