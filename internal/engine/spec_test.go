package engine_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/vm"
)

type specCommand struct {
	Type, Filename, Name, As, Text string
	ModuleType                     string `json:"module_type"`
	Line                           int
	Action                         struct {
		Type, Module, Field string
		Args                []specValue
	}
	Expected []specValue
}

type specValue struct {
	Type     string
	LaneType string `json:"lane_type"`
	Value    any
}

// sharing lists, by line, the assertions that need two modules to share a memory, a table, a mutable
// global or an exception. An emterp program is one module: what it imports of those is made for it alone.
var sharing = map[string][]int{
	"elem":                                {598, 599, 611, 612, 613, 668, 692},
	"extended-const/elem":                 {607, 608, 620, 621, 622, 677, 701},
	"exception-handling/try_table":        {304, 337},
	"exception-handling/legacy/try_catch": {214, 245},
	"linking":                             {81, 207, 209, 210, 212, 215, 216, 218, 275, 288, 349, 350, 406, 407, 419, 452, 453},
}

// TestSpec runs the WebAssembly core tests in the folder that EMTERP_SPEC_DIR names.
func TestSpec(t *testing.T) {
	runScripts(t, "", testkit.SpecFiles(t))
}

// TestProposals runs the tests of the proposals that are lowered.
func TestProposals(t *testing.T) {
	for _, proposal := range []struct{ folder, feature string }{
		{"exception-handling", "exceptions"}, {"exception-handling/legacy", "exceptions"}, {"tail-call", "tail-call"}, {"extended-const", "extended-const"},
		{"threads", "threads"},
	} {
		t.Run(proposal.folder, func(t *testing.T) {
			runScripts(t, proposal.folder, testkit.ProposalFiles(t, proposal.folder), "--enable-tail-call", "--enable-"+proposal.feature)
		})
	}
}

func runScripts(t *testing.T, folder string, files []string, features ...string) {
	var counts specCounts
	t.Cleanup(func() {
		t.Logf("in each split: %d assertions checked, %d of them on linking; %d on text modules; excluded: %d that share state, "+
			"%d that match a shared table or memory, %d that match a shared global's mutability", counts.checked.Load(),
			counts.linking.Load(), counts.text.Load(), counts.sharing.Load(), counts.storage.Load(), counts.mutability.Load())
	})
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".wast")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testkit.Run(t, "wast2json", append(slices.Clip(features), file, "-o", filepath.Join(dir, "script.json"))...)
			text, err := os.ReadFile(filepath.Join(dir, "script.json"))
			require.NoError(t, err)
			var script struct{ Commands []specCommand }
			require.NoError(t, json.Unmarshal(text, &script))
			for i, s := range withLLVM(t, splits, uint64(crc32.ChecksumIEEE([]byte(name)))) {
				t.Run(s.name, func(t *testing.T) {
					r := specRun{t: t, dir: dir, name: path.Join(folder, name), split: s, counts: new(specCounts), modules: map[string]*guest{}}
					if r.random = rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), uint64(i))); i == 0 {
						r.counts = &counts
					}
					r.modules["spectest"] = r.mustInstantiate(testkit.Module(t, spectest))
					for _, c := range script.Commands {
						r.command(&c)
					}
				})
			}
		})
	}
}

const spectest = `(module
	(global (export "global_i32") i32 (i32.const 666)) (global (export "global_i64") i64 (i64.const 666))
	(global (export "global_f32") f32 (f32.const 666.6)) (global (export "global_f64") f64 (f64.const 666.6))
	(table (export "table") 10 20 funcref) (memory (export "memory") (export "shared_memory") 1 2)
	(func (export "print")) (func (export "print_i32") (param i32)) (func (export "print_i64") (param i64))
	(func (export "print_f32") (param f32)) (func (export "print_f64") (param f64))
	(func (export "print_i32_f32") (param i32 f32)) (func (export "print_f64_f64") (param f64 f64)))`

type specCounts struct{ checked, linking, text, sharing, storage, mutability atomic.Int64 }

type specRun struct {
	t         *testing.T
	dir, name string
	split     split
	random    *rand.Rand
	counts    *specCounts
	modules   map[string]*guest // by name, by registered name, and the latest under ""
}

func (r *specRun) command(c *specCommand) {
	t, where := r.t, fmt.Sprintf("%s.wast:%d", r.name, c.Line)
	switch {
	case c.ModuleType == "text":
		r.counts.text.Add(1)
		return
	case slices.Contains(sharing[r.name], c.Line):
		r.counts.sharing.Add(1)
		return
	case c.Text == "multiple tables": // the tests of threads are older than WebAssembly 2.0, which allows them
		return
	case c.Type == "assert_unlinkable":
		r.unlinkable(c, where)
		return
	case strings.HasPrefix(c.Type, "assert_"):
		r.counts.checked.Add(1)
	}
	switch c.Type {
	case "module":
		m, err := r.parse(c)
		require.NoError(t, err, where)
		r.modules[""] = r.mustInstantiate(m)
		r.modules[c.Name] = r.modules[""]
	case "register":
		r.modules[c.As] = r.modules[c.Name]
	case "assert_invalid", "assert_malformed":
		_, err := r.parse(c)
		assert.Error(t, err, "%s: want %s", where, c.Text)
	case "assert_uninstantiable":
		m, err := r.parse(c)
		require.NoError(t, err, where)
		_, err = r.instantiate(m)
		assert.ErrorIs(t, err, specTrap(c.Text), where)
	case "assert_trap", "assert_exhaustion":
		_, err := r.act(c)
		assert.ErrorIs(t, err, specTrap(c.Text), where)
	case "assert_exception":
		_, err := r.act(c)
		assert.ErrorIs(t, err, engine.ErrUncaught, where)
	case "action":
		_, err := r.act(c)
		assert.NoError(t, err, where)
	case "assert_return":
		results, err := r.act(c)
		if assert.NoError(t, err, where) && !matches(results, c.Expected) {
			t.Errorf("%s: got %x, want %v", where, results, c.Expected)
		}
	default:
		t.Fatalf("%s: unknown command %s", where, c.Type)
	}
}

func specTrap(text string) error {
	for prefix, trap := range map[string]error{"undefined element": vm.ErrUndefinedElement, "uninitialized element": vm.ErrNullElement, "unaligned atomic": vm.ErrUnreachable, "expected shared memory": vm.ErrUnreachable} {
		if strings.HasPrefix(text, prefix) {
			return trap
		}
	}
	for _, trap := range []error{
		vm.ErrUnreachable, vm.ErrOutOfBounds, vm.ErrTableOutOfBounds, vm.ErrSignatureMismatch, vm.ErrDivideByZero,
		vm.ErrIntegerOverflow, vm.ErrInvalidConversion, vm.ErrStackExhausted,
	} {
		if strings.HasPrefix(trap.Error(), text) {
			return trap
		}
	}
	return errors.New("the unknown trap " + text)
}

func (r *specRun) parse(c *specCommand) (*wasm.Module, error) {
	data, err := os.ReadFile(filepath.Join(r.dir, c.Filename))
	require.NoError(r.t, err)
	m, err := lowering.Parse(data, lowering.Options{})
	if err == nil {
		_, err := wasm.Parse(m.Encode())
		require.NoError(r.t, err, "after encoding")
	}
	return m, err
}

func (r *specRun) mustInstantiate(m *wasm.Module) *guest {
	g, err := r.instantiate(m)
	require.NoError(r.t, err)
	return g
}

func (r *specRun) exported(from *wasm.Import, kind wasm.ExternKind) (*guest, uint32) {
	exporter := r.modules[from.Module]
	index, ok := exporter.Program.Module.Export(from.Name, kind)
	require.True(r.t, ok, from)
	return exporter, index
}

func (r *specRun) instantiate(m *wasm.Module) (*guest, error) {
	for i, mem := range m.Memories {
		if mem.Import != nil {
			exporter, _ := r.exported(mem.Import, wasm.ExternMemory)
			m.Memories[i].Limits = exporter.Program.Module.Memories[0].Limits
			m.Memories[i].Min = uint32(len(exporter.Memory()) / wasm.PageSize)
		}
	}
	for i, table := range m.Tables {
		if table.Import != nil {
			exporter, index := r.exported(table.Import, wasm.ExternTable)
			m.Tables[i].Limits = exporter.Program.Module.Tables[index].Limits
			m.Tables[i].Min = uint32(len(exporter.Store().Tables[index]))
		}
	}
	g := &guest{random: r.random, config: engine.Config{Metered: r.split.stops, EagerLoops: true}}
	g.config.Global = func(i int) (lo, hi uint64) {
		exporter, index := r.exported(m.Globals[i].Import, wasm.ExternGlobal)
		slots := exporter.Store().Global(index)
		return slots[0], slots[len(slots)-1]
	}
	var err error
	if g.Instance, err = r.split.program(r.t, m, r.random, func(wasm.Import) bool { return false }).Instantiate(g.config); err != nil {
		return nil, err
	}
	r.t.Cleanup(func() { require.NoError(r.t, g.Close()) })
	for fn := range g.Bindings {
		if m.Funcs[fn].Import.Module == "emterp" {
			f, _ := builtIn(*m.Funcs[fn].Import)
			g.Bindings[fn].Call = f.Call
			continue
		}
		exporter, index := r.exported(m.Funcs[fn].Import, wasm.ExternFunc)
		g.Bindings[fn].Call = func(_ host.Service, c *host.Call) host.Status {
			exporter.SetFuel(math.MaxInt64)
			if err := exporter.Call(context.Background(), index, c.Stack); err != nil {
				return c.Trap(err)
			}
			return host.Done
		}
	}
	if m.Start != nil {
		err = g.finish(r.t, 200)
	}
	return g, err
}

func (r *specRun) act(c *specCommand) ([]vm.Value, error) {
	g := r.modules[c.Action.Module]
	m := g.Program.Module
	if c.Action.Type == "get" {
		index, _ := m.Export(c.Action.Field, wasm.ExternGlobal)
		return vm.Typed([]wasm.ValType{m.Globals[index].Type}, g.Store().Global(index)), nil
	}
	fn, ok := m.Export(c.Action.Field, wasm.ExternFunc)
	require.True(r.t, ok, c.Action.Field)
	var args []uint64
	for _, arg := range c.Action.Args {
		bits, _ := arg.bits()
		args = append(args, bits...)
	}
	require.NoError(r.t, g.Begin(fn, args))
	growth := int64(200)
	if c.Type == "assert_exhaustion" {
		growth = 100_000 // a snapshot of a full stack is slow
	}
	if err := g.finish(r.t, growth); err != nil {
		return nil, err
	}
	return vm.Typed(m.FuncType(fn).Results, g.Results()), nil
}

// bits returns a value's slots, and a mask of the bits that a result must share with them.
func (v specValue) bits() (bits, mask []uint64) {
	kind, lanes := v.Type, []any{v.Value}
	if v.Type == "v128" {
		kind, lanes = v.LaneType, v.Value.([]any)
	}
	width, err := strconv.Atoi(kind[1:])
	if err != nil {
		width = 64
	}
	var data, care []byte
	for _, lane := range lanes {
		value, _ := strconv.ParseUint(lane.(string), 10, 64)
		keep, quietNaN := uint64(math.MaxUint64), map[int]uint64{32: 0x7fc << 20, 64: 0x7ff8 << 48}[width]
		switch {
		case lane == "nan:canonical":
			value, keep = quietNaN, 1<<(width-1)-1
		case lane == "nan:arithmetic":
			value, keep = quietNaN, quietNaN
		case kind == "externref" && lane != "null":
			value++
		}
		data = append(data, binary.LittleEndian.AppendUint64(nil, value)[:width/8]...)
		care = append(care, binary.LittleEndian.AppendUint64(nil, keep)[:width/8]...)
	}
	for i := 0; i < len(data); i += 8 {
		bits = append(bits, binary.LittleEndian.Uint64(append(data[i:], 0, 0, 0, 0)))
		mask = append(mask, binary.LittleEndian.Uint64(append(care[i:], 0, 0, 0, 0)))
	}
	return bits, mask
}

func matches(results []vm.Value, expected []specValue) bool {
	return slices.EqualFunc(results, expected, func(got vm.Value, want specValue) bool {
		bits, mask := want.bits()
		return (got.Type.String() == want.Type || want.Type == "exnref") && got.Lo&mask[0] == bits[0] && (len(bits) == 1 || got.Hi&mask[1] == bits[1])
	})
}
