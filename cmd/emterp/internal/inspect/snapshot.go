package inspect

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/wasm"
)

// Snapshot describes a snapshot.
type Snapshot struct {
	Version     int            `json:"version"`
	Module      string         `json:"moduleSha256"`
	MemoryBytes int64          `json:"memoryBytes"`
	UsedBytes   int64          `json:"usedMemoryBytes"`
	HostBytes   map[string]int `json:"hostBytes"`
	Clock       time.Duration  `json:"clockNanoseconds"`
	// Tasks has the one that runs next first.
	Tasks  []Stack `json:"tasks"`
	Fibers []Stack `json:"fibers"`
	// Base is the digest of the memory to which the snapshot holds only the changes, if it does.
	Base string `json:"baseSha256,omitempty"`
}

// Stack is a task's or a fiber's. Frames has the innermost first.
type Stack struct {
	Wait   *Wait   `json:"wait,omitempty"`
	Frames []Frame `json:"frames"`
}

// Wait is the call that a stack is in. Remaining is absent unless time ends it.
type Wait struct {
	Function  string         `json:"function"`
	Args      []uint64       `json:"args"`
	Remaining *time.Duration `json:"remainingNanoseconds,omitempty"`
}

// Frame is a frame, with its offset in the source module's code section.
type Frame struct {
	Function string `json:"function"`
	Offset   uint32 `json:"offset"`
}

// ReadSnapshot verifies and describes a snapshot. It needs no program.
func ReadSnapshot(source io.Reader) (*Snapshot, error) {
	r, err := snapshot.Open(bufio.NewReader(source))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	used, err := r.ReadMemory(nil)
	if err != nil {
		return nil, err
	}
	saved, names := &r.State, map[uint32]string{}
	d := &Snapshot{
		int(r.Version), hex.EncodeToString(r.Module[:]), int64(saved.Pages) * wasm.PageSize, used,
		map[string]int{}, time.Duration(saved.Clock), []Stack{}, []Stack{}, "",
	}
	if r.HasBase() {
		d.Base = hex.EncodeToString(r.Base[:])
	}
	for _, name := range r.Names {
		names[name.Func] = name.Text
	}
	for _, s := range r.Services {
		d.HostBytes[s.Name] = len(s.Data)
	}
	for _, t := range slices.Backward(saved.Tasks) {
		d.Tasks = append(d.Tasks, describeStack(&t.Stack, names, saved.Clock))
	}
	for _, f := range saved.Fibers {
		d.Fibers = append(d.Fibers, describeStack(&f.Stack, names, saved.Clock))
	}
	return d, nil
}

func describeStack(s *state.Stack, names map[uint32]string, now int64) Stack {
	d := Stack{Frames: []Frame{}}
	for _, f := range slices.Backward(s.Frames) {
		d.Frames = append(d.Frames, Frame{names[f.Func], f.Offset})
	}
	if p := s.Pending; p != nil {
		d.Wait = &Wait{Function: names[p.Func], Args: []uint64{}}
		for _, arg := range p.Args {
			d.Wait.Args = append(d.Wait.Args, arg.Lo)
		}
		if p.Wait.Retry && p.Wait.Until != host.Forever {
			d.Wait.Remaining = new(time.Duration(max(p.Wait.Until, now) - now))
		}
	}
	return d
}

// Print writes the description as text.
func (d *Snapshot) Print(w io.Writer) {
	hostBytes := 0
	for _, n := range d.HostBytes {
		hostBytes += n
	}
	stored := "in use"
	if d.Base != "" {
		stored = "changed from the base that it needs, sha256 " + d.Base
	}
	PrintRows(w, [][2]string{
		{"snapshot", fmt.Sprint("format ", d.Version)},
		{"module", "sha256 " + d.Module},
		{"memory", fmt.Sprintf("%s, of which %s %s", size(d.MemoryBytes), size(d.UsedBytes), stored)},
		{"host state", size(hostBytes)},
		{"clock", d.Clock.String()},
		{"fibers", fmt.Sprint(len(d.Fibers), " stopped")},
	})
	for _, s := range d.Tasks {
		s.print(w)
	}
}

func (s *Stack) print(w io.Writer) {
	switch {
	case s.Wait == nil:
		fmt.Fprintln(w, "\npaused")
	case s.Wait.Remaining != nil:
		fmt.Fprintf(w, "\nwaiting in %s%v, with %s left\n", plain(s.Wait.Function), s.Wait.Args, s.Wait.Remaining)
	default:
		fmt.Fprintf(w, "\nwaiting in %s%v\n", plain(s.Wait.Function), s.Wait.Args)
	}
	for i := 0; i < len(s.Frames); {
		first := i
		for i < len(s.Frames) && s.Frames[i] == s.Frames[first] {
			i++
		}
		fmt.Fprintf(w, "  #%-3d %s at %#x", first, plain(s.Frames[first].Function), s.Frames[first].Offset)
		if i-first > 1 {
			fmt.Fprintf(w, ", %d times", i-first)
		}
		fmt.Fprintln(w)
	}
}
