package emscripten

// carriedStore is a folder, with the values that a snapshot brought in memory laid over it. So the guest
// finds what it stored, and restoring writes no file. A key moves to the folder when it is next stored.
type carriedStore struct {
	carried *memoryStore
	folder  store
}

func (c carriedStore) holder(db, key string) store {
	if c.carried.cost(db, key) > 0 {
		return c.carried
	}
	return c.folder
}

func (c carriedStore) load(db, key string) ([]byte, error) { return c.holder(db, key).load(db, key) }
func (c carriedStore) exists(db, key string) (bool, error) { return c.holder(db, key).exists(db, key) }

func (c carriedStore) put(db, key string, value []byte) error {
	if err := c.folder.put(db, key, value); err != nil {
		return err
	}
	return c.carried.remove(db, key)
}

func (c carriedStore) remove(db, key string) error {
	if err := c.folder.remove(db, key); err != nil {
		return err
	}
	return c.carried.remove(db, key)
}

func (c carriedStore) clear(db string) error {
	if err := c.folder.clear(db); err != nil {
		return err
	}
	return c.carried.clear(db)
}
