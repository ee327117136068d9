//go:build emterp_lint

package vm

// golangci-lint runs out of memory on functions as large as the generated loops, so it sees these instead.

func (m *Machine) fast(float32, float64) {}

func (m *Machine) watched() {}
