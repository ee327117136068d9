package llvm

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

const registers = 4

// graph is a program over a few registers and one cell of memory. Each block uses one unit of fuel.
type graph []graphBlock

type graphBlock struct {
	steps   []graphStep
	tested  int
	targets []int // chosen by the tested register
}

// graphStep sets register to from registers a and b.
type graphStep struct{ kind, to, a, b int }

func randomGraph(random *rand.Rand, size int) graph {
	g, reach := make(graph, size), 1+random.IntN(size)
	for i := range g {
		for range random.IntN(5) {
			g[i].steps = append(g[i].steps, graphStep{random.IntN(6), random.IntN(registers), random.IntN(registers), random.IntN(registers)})
		}
		g[i].tested = random.IntN(registers)
		for range []int{1, 1, 2, 2, 2, 5}[random.IntN(6)] {
			g[i].targets = append(g[i].targets, min(max(i+random.IntN(2*reach+2)-reach, 0), size-1))
		}
		if random.IntN(4) > 0 { // so that control reaches most blocks
			g[i].targets[random.IntN(len(g[i].targets))] = min(i+1, size-1)
		}
	}
	return g
}

func (g graph) evaluate(seed, fuel uint32) uint32 {
	r, cell := [registers]uint32{seed, 1, 2, 3}, uint32(0)
	for at := 0; ; {
		for _, s := range g[at].steps {
			switch s.kind {
			case 0:
				r[s.to] = r[s.a]
			case 1:
				r[s.a], r[s.b] = r[s.b], r[s.a]
			case 2:
				r[s.to] = r[s.a]*2654435761 + r[s.b]>>7
			case 3:
				r[s.to] = cell
			case 4:
				cell = r[s.a] ^ r[s.b]
			default:
				r[s.to], cell = cell+uint32(at), cell*3+r[s.a]
			}
		}
		if fuel--; fuel == 0 {
			return ((r[0]*31+r[1])*31+r[2])*31 + r[3] + cell + uint32(at)
		}
		at = g[at].targets[(r[g[at].tested]+fuel)%uint32(len(g[at].targets))]
	}
}

const graphSupport = `
@cell = internal global i32 0
define internal i32 @exchange(i32 %a, i32 %at) {
  %old = load i32, ptr @cell
  %tripled = mul i32 %old, 3
  %new = add i32 %tripled, %a
  store i32 %new, ptr @cell
  %result = add i32 %old, %at
  ret i32 %result
}
`

// text writes the graph in SSA form, with a phi node for every register and the fuel in every block.
func (g graph) text(name string) string {
	bodies, phis := make([]strings.Builder, len(g)+1), make([][registers + 2][]string, len(g)+1)
	arrive := func(to int, from string, values ...string) {
		for i, v := range values {
			phis[to][i] = append(phis[to][i], fmt.Sprintf("[%s, %%%s]", v, from))
		}
	}
	arrive(0, "entry", "%seed", "1", "2", "3", "%fuel")
	for at, b := range g {
		count := 0
		emit := func(format string, args ...any) string {
			count++
			fmt.Fprintf(&bodies[at], "  %%v%d.%d = %s\n", at, count, fmt.Sprintf(format, args...))
			return fmt.Sprintf("%%v%d.%d", at, count)
		}
		r := make([]string, registers+1)
		for i := range r {
			r[i] = fmt.Sprintf("%%p%d.%d", at, i)
		}
		for _, s := range b.steps {
			switch s.kind {
			case 0:
				r[s.to] = r[s.a]
			case 1:
				r[s.a], r[s.b] = r[s.b], r[s.a]
			case 2:
				r[s.to] = emit("add i32 %s, %s", emit("mul i32 %s, 2654435761", r[s.a]), emit("lshr i32 %s, 7", r[s.b]))
			case 3:
				r[s.to] = emit("load i32, ptr @cell")
			case 4:
				fmt.Fprintf(&bodies[at], "  store i32 %s, ptr @cell\n", emit("xor i32 %s, %s", r[s.a], r[s.b]))
			default:
				r[s.to] = emit("call i32 @exchange(i32 %s, i32 %d)", r[s.a], at)
			}
		}
		r[registers] = emit("sub i32 %s, 1", r[registers])
		fmt.Fprintf(&bodies[at], "  br i1 %s, label %%b%d, label %%go%d\ngo%[3]d:\n", emit("icmp eq i32 %s, 0", r[registers]), len(g), at)
		arrive(len(g), fmt.Sprint("b", at), append(r, fmt.Sprint(at))...)
		choice := emit("urem i32 %s, %d", emit("add i32 %s, %s", r[b.tested], r[registers]), len(b.targets))
		switch len(b.targets) {
		case 1:
			fmt.Fprintf(&bodies[at], "  br label %%b%d\n", b.targets[0])
		case 2:
			fmt.Fprintf(&bodies[at], "  br i1 %s, label %%b%d, label %%b%d\n", emit("icmp eq i32 %s, 0", choice), b.targets[0], b.targets[1])
		default:
			fmt.Fprintf(&bodies[at], "  switch i32 %s, label %%b%d [\n", choice, b.targets[0])
			for i, to := range b.targets[1:] {
				fmt.Fprintf(&bodies[at], "    i32 %d, label %%b%d\n", i+1, to)
			}
			bodies[at].WriteString("  ]\n")
		}
		for _, to := range b.targets {
			arrive(to, fmt.Sprint("go", at), r...)
		}
	}
	bodies[len(g)].WriteString(strings.ReplaceAll(`  %a = mul i32 %p#.0, 31
  %b = add i32 %a, %p#.1
  %c = mul i32 %b, 31
  %d = add i32 %c, %p#.2
  %e = mul i32 %d, 31
  %f = add i32 %e, %p#.3
  %g = load i32, ptr @cell
  %h = add i32 %f, %g
  %i = add i32 %h, %p#.5
  ret i32 %i
`, "#", fmt.Sprint(len(g))))
	var out strings.Builder
	fmt.Fprintf(&out, "define i32 @%s(i32 %%seed, i32 %%fuel) {\nentry:\n  store i32 0, ptr @cell\n  br label %%b0\n", name)
	for at := range bodies {
		fmt.Fprintf(&out, "b%d:\n", at)
		for i, incoming := range phis[at] {
			if len(incoming) > 0 {
				fmt.Fprintf(&out, "  %%p%d.%d = phi i32 %s\n", at, i, strings.Join(incoming, ", "))
			} else if i <= registers {
				fmt.Fprintf(&out, "  %%p%d.%d = freeze i32 undef\n", at, i)
			}
		}
		out.WriteString(bodies[at].String())
	}
	return out.String() + "}\n"
}

// reducible applies Hecht and Ullman's two reductions until they no longer can be.
func (g graph) reducible() bool {
	preds := map[int]map[int]bool{0: {-1: true}}
	for work := []int{0}; len(work) > 0; work = work[1:] {
		for _, to := range g[work[0]].targets {
			if preds[to] == nil {
				preds[to], work = map[int]bool{}, append(work, to)
			}
			preds[to][work[0]] = true
		}
	}
	for before := 0; before != len(preds); {
		before = len(preds)
		for n, from := range preds {
			if delete(from, n); len(from) != 1 {
				continue
			}
			delete(preds, n)
			for only := range from {
				for _, others := range preds {
					if others[n] {
						delete(others, n)
						others[only] = true
					}
				}
			}
		}
	}
	return len(preds) == 0
}

func countOps(m *wasm.Module, name string, ops ...wasm.Opcode) (n int) {
	fn, _ := m.Export(name, wasm.ExternFunc)
	for w := m.Walk(fn); w.Next(); {
		if slices.Contains(ops, w.Op) {
			n++
		}
	}
	return n
}

func TestRandomGraphs(t *testing.T) {
	random, irreducible := rand.New(rand.NewPCG(1, 2)), 0
	for range testkit.Sweep(4, 100) {
		graphs, text := make([]graph, 100), graphSupport
		for i := range graphs {
			graphs[i] = randomGraph(random, 1+random.IntN([]int{5, 12, 40}[i%3]))
			text += graphs[i].text(fmt.Sprint("f", i))
		}
		module, m := finished(t, texts(text)...)
		instance := library(t, module)
		for i, g := range graphs {
			name := fmt.Sprint("f", i)
			for range 5 {
				seed, fuel := random.Uint32(), 1+random.Uint32N(200)
				require.Equal(t, g.evaluate(seed, fuel), uint32(call(t, instance, name, uint64(seed), uint64(fuel))), g.text(name))
			}
			switches := 0
			for _, b := range g {
				switches += len(b.targets) / 5
			}
			if g.reducible() {
				require.LessOrEqual(t, countOps(m, name, wasm.OpBrTable), switches, "a reducible graph has a dispatch loop")
			} else {
				irreducible++
			}
		}
	}
	assert.Greater(t, irreducible, 100)
}

// shapes are graphs that would make a careless relooper or eliminator quadratic.
var shapes = map[string]func(i, size int) []int{
	"chain":    func(i, _ int) []int { return []int{i + 1, i + 2} },
	"loops":    func(i, _ int) []int { return []int{i + 1, i - i%3} },
	"nest":     func(i, size int) []int { return []int{i + 1, min(i, size-1-i)} },
	"ladder":   func(i, size int) []int { return []int{i + 1, (i + size - 1) % size} },
	"scramble": func(i, size int) []int { return []int{i + 1, i * 7919 % size} },
}

func shapedGraph(shape string, size int) graph {
	g := make(graph, size)
	for i := range g {
		g[i] = graphBlock{[]graphStep{{2, i % registers, (i + 1) % registers, i % registers}}, i % registers, shapes[shape](i, size)}
		for j, to := range g[i].targets {
			g[i].targets[j] = min(to, size-1)
		}
	}
	return g
}

func TestLargeGraphs(t *testing.T) {
	for shape := range shapes {
		t.Run(shape, func(t *testing.T) {
			g := shapedGraph(shape, testkit.Sweep(1500, 5000))
			module, _ := finished(t, texts(graphSupport+g.text("f"))...)
			assert.Equal(t, g.evaluate(7, 20000), uint32(call(t, library(t, module), "f", 7, 20000)))
		})
	}
}

// BenchmarkBlocks shows how the work after parsing grows with one function's blocks.
func BenchmarkBlocks(b *testing.B) {
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		for _, blocks := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape, "/", blocks), func(b *testing.B) {
				start := time.Now()
				inputs, err := read(texts(graphSupport + shapedGraph(shape, blocks/2).text("f")))
				require.NoError(b, err)
				parsing := time.Since(start)
				for b.Loop() {
					_, err := generate(inputs, false)
					require.NoError(b, err)
				}
				b.ReportMetric(float64(parsing)/float64(blocks), "parse-ns/block")
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*blocks), "ns/block")
			})
		}
	}
}

// More values outlive more blocks than the eliminator has time to follow.
func TestManyLongLivedValues(t *testing.T) {
	const n = 1500
	var start, middle, end strings.Builder
	for i := range n {
		fmt.Fprintf(&start, "%%v%d = mul i32 %%x, %d\n", i, 2*i+1)
		fmt.Fprintf(&middle, "br label %%b%d\nb%[1]d:\n", i)
		fmt.Fprintf(&end, "%%s%d = add i32 %%s%d, %%v%[2]d\n", i+1, i)
	}
	module, _ := finished(t, texts(fmt.Sprintf("define i32 @f(i32 %%x, i32 %%s0) {\n%s%s%sret i32 %%s%d\n}", &start, &middle, &end, n))...)
	assert.EqualValues(t, 3*n*n+5, call(t, library(t, module), "f", 3, 5))
}
