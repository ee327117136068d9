package emterp

// ReadFile returns a file as the guest sees it, by its path from the guest's root. The guest must be stopped, or inside a Func import.
func (in *Instance) ReadFile(name string) ([]byte, error) {
	if in.closed {
		return nil, ErrClosed
	}
	return in.wasi().ReadFile(name)
}

// WriteFile replaces a file as the guest would, and makes the directories above it. The guest must be stopped, or inside a Func import.
func (in *Instance) WriteFile(name string, data []byte) error {
	if in.closed {
		return ErrClosed
	}
	in.thaw()
	in.log.interrupt()
	return in.wasi().WriteFile(name, data)
}
