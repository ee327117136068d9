package wasm

// LibrarySection names the custom section that marks a module's C library, which has no locks. Threads do not
// switch in its functions. Its contents are a version, 1, and a bit for each defined function, lowest first.
const LibrarySection = "emterp.library"

// LibraryFuncs returns a test for the functions that LibrarySection marks.
func (m *Module) LibraryFuncs() func(fn uint32) bool {
	bits, first := m.Custom(LibrarySection), uint32(m.ImportedFuncs())
	if len(bits) == 0 || bits[0] != 1 {
		return func(uint32) bool { return false }
	}
	return func(fn uint32) bool {
		at := 1 + uint64(fn-first)/8
		return at < uint64(len(bits)) && bits[at]>>((fn-first)%8)&1 != 0
	}
}
