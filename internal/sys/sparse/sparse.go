// Package sparse has a map for keys that mostly come in runs, such as serial numbers.
package sparse

import (
	"maps"
	"math/bits"
	"slices"
)

const groupSize = 64

// Map keeps the values of neighbouring keys together. A plain map scatters them, and so
// misses the processor's caches at every key once it is large. The zero Map is empty.
type Map[K ~uint32, V any] struct {
	groups map[K]*group[V] // by key / groupSize; none is empty
	spare  *group[V]       // saves an allocation where one key comes and goes
	length int
}

// group has a value for each bit of present, lowest first.
type group[V any] struct {
	present uint64
	values  []V
}

// find returns a key's group, which may be nil, and where in it the value is or would be.
func (m *Map[K, V]) find(key K) (g *group[V], i int, found bool) {
	g, bit := m.groups[key/groupSize], uint64(1)<<(key%groupSize)
	if g == nil {
		return nil, 0, false
	}
	return g, bits.OnesCount64(g.present & (bit - 1)), g.present&bit != 0
}

// Len is the number of keys.
func (m *Map[K, V]) Len() int { return m.length }

// Get returns a key's value.
func (m *Map[K, V]) Get(key K) (value V, found bool) {
	g, i, found := m.find(key)
	if found {
		value = g.values[i]
	}
	return value, found
}

// Set gives a key a value.
func (m *Map[K, V]) Set(key K, value V) {
	g, i, found := m.find(key)
	if found {
		g.values[i] = value
		return
	}
	if g == nil {
		g = m.addGroup(key / groupSize)
	}
	g.present |= 1 << (key % groupSize)
	g.values = slices.Insert(g.values, i, value)
	m.length++
}

func (m *Map[K, V]) addGroup(number K) *group[V] {
	if m.groups == nil {
		m.groups = map[K]*group[V]{}
	}
	g := m.spare
	if g == nil {
		g = new(group[V])
	}
	m.groups[number], m.spare = g, nil
	return g
}

// Delete removes a key, and reports whether it was there.
func (m *Map[K, V]) Delete(key K) bool {
	g, i, found := m.find(key)
	if !found {
		return false
	}
	g.present &^= 1 << (key % groupSize)
	g.values = slices.Delete(g.values, i, i+1)
	m.length--
	switch {
	case g.present == 0:
		delete(m.groups, key/groupSize)
		m.spare = g
	case len(g.values) < cap(g.values)/16: // or a few survivors would hold on to a whole group's room
		g.values = slices.Clone(g.values)
	}
	return true
}

// Keys returns the keys in order.
func (m *Map[K, V]) Keys() []K {
	keys := slices.Grow([]K(nil), m.length)
	for _, number := range slices.Sorted(maps.Keys(m.groups)) {
		for left := m.groups[number].present; left != 0; left &= left - 1 {
			keys = append(keys, number*groupSize+K(bits.TrailingZeros64(left)))
		}
	}
	return keys
}
