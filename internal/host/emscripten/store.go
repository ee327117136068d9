package emscripten

import (
	"errors"
	"fmt"
)

// store holds the idb databases. Its operations run one at a time, and a value never changes once stored.
type store interface {
	load(db, key string) ([]byte, error)
	exists(db, key string) (bool, error)
	put(db, key string, value []byte) error
	remove(db, key string) error
	clear(db string) error
}

var errNoKey = errors.New("no such key")

// The most that a store holds, by cost.
var (
	memoryQuota int64 = 256 << 20
	folderQuota int64 = 4 << 30
)

func errFull(quota int64) error {
	return fmt.Errorf("storage is full: it holds at most %d MiB", quota>>20)
}

func perform(s store, op operation, db, key string, value []byte) (result, error) {
	switch op {
	case opLoad:
		data, err := s.load(db, key)
		return result{uint32(len(data)), data}, err
	case opExists:
		if found, err := s.exists(db, key); !found {
			return result{}, err
		}
		return result{Outcome: 1}, nil
	case opStore:
		return result{}, s.put(db, key, value)
	case opDelete:
		return result{}, s.remove(db, key)
	}
	return result{}, s.clear(db)
}

// memoryStore lasts as long as the instance, and is part of its snapshots.
type memoryStore struct {
	databases map[string]map[string][]byte
	used      int64
}

// cost is what an entry counts for, with its share of the maps; or zero if there is none.
func (m *memoryStore) cost(db, key string) int64 {
	if value, ok := m.databases[db][key]; ok {
		return entryCost(db, key, value)
	}
	return 0
}

// minEntryCost is the cost of an entry with no name and no value.
const minEntryCost = 256

func entryCost(db, key string, value []byte) int64 {
	return int64(minEntryCost + len(db) + len(key) + len(value))
}

func (m *memoryStore) load(db, key string) ([]byte, error) {
	if value, ok := m.databases[db][key]; ok {
		return value, nil
	}
	return nil, errNoKey
}

func (m *memoryStore) exists(db, key string) (bool, error) { return m.cost(db, key) > 0, nil }

func (m *memoryStore) put(db, key string, value []byte) error {
	used := m.used - m.cost(db, key) + entryCost(db, key, value)
	if used > memoryQuota {
		return errFull(memoryQuota)
	}
	if m.databases == nil {
		m.databases = map[string]map[string][]byte{}
	}
	if m.databases[db] == nil {
		m.databases[db] = map[string][]byte{}
	}
	m.databases[db][key], m.used = value, used
	return nil
}

func (m *memoryStore) remove(db, key string) error {
	m.used -= m.cost(db, key)
	if delete(m.databases[db], key); len(m.databases[db]) == 0 {
		delete(m.databases, db)
	}
	return nil
}

func (m *memoryStore) clear(db string) error {
	for key := range m.databases[db] {
		m.used -= m.cost(db, key)
	}
	delete(m.databases, db)
	return nil
}
