package wasm

// NullGuardSection names the custom section with which a C program asks that null pointers trap.
// Its contents are a version, 1. A module without it keeps WebAssembly's meaning: address zero is memory.
const NullGuardSection = "emterp.null_guard"

// findNullGuard returns how many bytes at the start of memory the module wants out of bounds.
func (m *Module) findNullGuard() uint32 {
	if len(m.Memories) == 0 || m.Memories[0].Min < 2 || string(m.Custom(NullGuardSection)) != "\x01" {
		return 0
	}
	return PageSize
}

// SetCustoms replaces the module's custom sections, and what follows from them.
func (m *Module) SetCustoms(customs []Custom) {
	m.Customs = customs
	m.NullGuard = m.findNullGuard()
}
