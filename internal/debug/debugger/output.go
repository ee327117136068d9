package debugger

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// output is the guest's standard output. Whenever the debugger has control it shows what libc still has
// in its buffer, and then leaves that out when libc writes it. Flushing instead would change the guest.
type output struct {
	to    io.Writer
	shown int
}

func (o *output) Write(p []byte) (int, error) {
	skipped := min(o.shown, len(p))
	if o.shown -= skipped; o.to == nil || skipped == len(p) {
		return len(p), nil
	}
	n, err := o.to.Write(p[skipped:])
	return skipped + n, err
}

// Where wasi-libc's FILE has its fields.
const fileWritePosition, fileWriteBase, fileWrite, fileDescriptor, fileSize = 20, 24, 32, 56, 60

// findStdout returns the address of libc's stdout: the static FILE that is written by __stdout_write.
func findStdout(m *wasm.Module) (address uint32, found bool) {
	for _, e := range m.Elems {
		index := slices.IndexFunc(e.Items, func(item wasm.Const) bool {
			return item.Op == wasm.OpRefFunc && m.Funcs[item.Lo].Name == "__stdout_write"
		})
		if index < 0 {
			continue
		}
		for _, d := range m.Datas {
			for at := 0; at+fileSize <= len(d.Bytes) && d.Mode == wasm.Active; at += 4 {
				if word(d.Bytes, at+fileWrite) == uint32(e.Offset.Lo)+uint32(index) && word(d.Bytes, at+fileDescriptor) == 1 {
					return uint32(d.Offset.Lo) + uint32(at), true
				}
			}
		}
	}
	return 0, false
}

func word(data []byte, at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }

// showOutputAtSafepoint is showBufferedOutput for a guest at a safepoint.
func (d *Debugger) showOutputAtSafepoint() {
	// While libc writes its buffer, the fields say nothing sure.
	for depth := d.in.Depth(); depth > max(d.in.Depth()-8, 0); depth-- {
		if d.code.module.Funcs[d.in.FrameAt(depth).Func].Name == "__stdio_write" {
			return
		}
	}
	d.showBufferedOutput()
}

func (d *Debugger) showBufferedOutput() {
	address, found := d.code.stdout()
	if !found || d.journal.replaying() || d.output.to == nil {
		return
	}
	memory := d.in.Memory()
	file := memory[address:]
	start, end := int(word(file, fileWriteBase))+d.output.shown, int(word(file, fileWritePosition))
	if start < end && end <= len(memory) && word(file, fileDescriptor) == 1 {
		n, _ := d.output.to.Write(memory[start:end]) // the guest meets any failure when it writes the rest
		d.output.shown += n
	}
}
