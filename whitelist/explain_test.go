package whitelist

import (
	"context"
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

func TestWhy(t *testing.T) {
	static, traced := Analyze(game(t), Options{Suspends: onlySleep}), tracedGame(t)
	blacklisted := Analyze(game(t), Options{Suspends: onlySleep, Blacklist: parse(t, "sort")})
	const chain = "The shortest call chain to a suspension:\n     tick\n  -> sort\n  -> compare (indirect)\n  -> env.sleep\n"
	for _, c := range []struct {
		a          *Analysis
		name, want string
	}{
		{static, "tick", "tick is listed as hot.\n" + chain + "No trace was given to confirm it.\n"},
		{traced, "tick", "tick is listed as bytecode.\n" + chain + "A trace confirms it, at 2 suspensions.\n"},
		{traced, "main", "  -> intro\n  -> env.sleep\nNo trace confirms it.\nThe shortest that a trace saw:\n     main\n  -> tick\n  -> log\n  -> env.print\n"},
		{traced, "intro", "intro is not listed: it could suspend, but no trace saw that.\n"},
		{static, "log", "log is not listed: the imports that it can reach do not suspend (env.print).\n"},
		{static, "apply", "apply is not listed: no call chain leads from it to an import.\n"},
		{static, "guarded", "it calls setjmp"},
		{blacklisted, "sort", "it is blacklisted"},
		{blacklisted, "tick", "passes a blacklisted function"},
	} {
		text, err := c.a.Why(c.name)
		require.NoError(t, err)
		assert.Contains(t, text, c.want)
	}
	_, err := static.Why("tock")
	assert.ErrorContains(t, err, "did you mean tick?")
}

func TestCheck(t *testing.T) {
	list := parse(t, "main, tick, sort, compare, log, intro, plain, guarded, gone")
	assert.Equal(t, Verdict{
		Missing:   []string{"walk  # at 1 of 4 suspensions; calls env.sleep, walk"},
		Needless:  []string{"intro  # could suspend, but no trace saw that", "plain  # cannot suspend"},
		Unmatched: []string{"gone matches no function: it was probably inlined, or removed as unused"},
	}, tracedGame(t).Check(list))
	assert.Equal(t, []string{"poke  # calls env.sleep", "walk  # calls env.sleep"}, Analyze(game(t), Options{Suspends: onlySleep}).Check(list).Missing)
}

func TestWrittenListsGiveTheSameModes(t *testing.T) {
	odd := callgraph.New(namedModule(append(dialectNames[1:], "a # b", `"q"`, "two\nlines")...))
	for _, g := range []*callgraph.Graph{game(t), odd} {
		want, _ := Assign(g, Options{Suspends: onlySleep})
		a := Analyze(g, Options{Suspends: onlySleep})
		for _, format := range []string{"lines", "json"} {
			list := parse(t, formatted(t, a, format))
			got, warnings := Assign(g, Options{Whitelist: list, Suspends: onlySleep})
			assert.Equal(t, want, got)
			assert.Empty(t, warnings)
			assert.Zero(t, a.Check(list))
		}
	}
}

func TestDot(t *testing.T) {
	static := formatted(t, Analyze(game(t), Options{Suspends: onlySleep}), "dot")
	assert.Contains(t, static, `[label="indirect\n() -> (i32)", shape=diamond]`)
	assert.NotContains(t, static, "plain")
	beneath, err := tracedGame(t).WhyDot("sort")
	require.NoError(t, err)
	assert.Equal(t, []string{`"env.sleep`, `"sort`, `"compare`, `"indirect`}, regexp.MustCompile(`"[\w.]+`).FindAllString(string(beneath), -1))
	traced := formatted(t, tracedGame(t), "dot")
	assert.Contains(t, traced, "n7 -> n8 [style=dashed];")
	assert.NotContains(t, traced, "intro")
	assert.Contains(t, formatted(t, Analyze(callgraph.New(namedModule(`f"]; x [label="&lt;\N`)), Options{}), "dot"), `"f\"]; x [label=\"&amp;lt;\\N"`)
}

const cppSource = `#include <emscripten.h>
#define KEEP __attribute__((noinline))
volatile int sink;
struct Box {
  KEEP bool operator<(const Box &) const { emscripten_sleep(1); return sink; }
  KEEP Box *operator->() { emscripten_sleep(2); return sink ? this : nullptr; }
  KEEP int operator()(char *p, int n) { emscripten_sleep(3); return p[n]; }
};
template <class A, class B> KEEP int mix(A a, const B &b) { emscripten_sleep(4); return a + b; }
KEEP int quiet(int n, char *p) { return p[n] + sink; }
int main(int argc, char **argv) {
  Box box;
  auto nap = [](int n) KEEP { emscripten_sleep(n); return sink; };
  return (box < box) + !box.operator->() + box(*argv, argc) + mix(argc, 2.0) + nap(argc) + quiet(argc, *argv);
}`

// requireWasmOptAgrees checks that wasm-opt reads each exported form without a warning, and takes exactly the listed functions.
func requireWasmOptAgrees(t *testing.T, binary []byte, o Options) {
	m, err := wasm.Parse(binary)
	require.NoError(t, err)
	a := Analyze(callgraph.New(m), o)
	var setting []string
	require.NoError(t, json.Unmarshal([]byte(formatted(t, a, "emscripten")), &setting))
	// Only emcc's own link is sure to have these, and emcc expands the stand-ins before wasm-opt sees them.
	setting = slices.DeleteFunc(setting, func(name string) bool {
		return (name == "main" || name == "dynCall_*") && newSymbols(m).exact[name] == nil
	})
	fromEmcc := strings.NewReplacer(".", " ", "#", "&", "?", ",").Replace(strings.Join(setting, ","))
	for _, value := range []string{"@" + testkit.File(t, "only.txt", formatted(t, a, "binaryen")), fromEmcc} {
		out, err := exec.Command(testkit.Tool(t, "wasm-opt"), testkit.File(t, "in.wasm", string(binary)), "--asyncify", "--pass-arg=asyncify-verbose",
			"--pass-arg=asyncify-onlylist@"+value, "-o", testkit.File(t, "out.wasm", "")).CombinedOutput()
		require.NoError(t, err, "%s", out)
		require.NotContains(t, string(out), "warning")
		verdicts := regexp.MustCompile(`only-list to (\d)`).FindAllStringSubmatch(string(out), -1)
		require.Len(t, verdicts, len(m.Funcs)-m.ImportedFuncs())
		for i, verdict := range verdicts {
			fn := uint32(m.ImportedFuncs() + i)
			assert.Equal(t, a.modes[fn] != Native, verdict[1] == "1", m.FuncName(fn))
		}
	}
}

func TestWasmOptReadsExportedLists(t *testing.T) {
	requireWasmOptAgrees(t, namedModule("f", "g", "f", "", "h", "f").Encode(), Options{Whitelist: parse(t, "f, func[4]")})
	requireWasmOptAgrees(t, namedModule("operator>(A, B)", "g").Encode(), Options{Whitelist: parse(t, "operator>")})
	requireWasmOptAgrees(t, namedModule("f.llvm.7", "g", "h", "h.1", "log(char, ...)", "app::run::{closure#0}").Encode(), Options{Blacklist: parse(t, "g")})

	tools, err := toolchain.Find(cache.Default)
	if err != nil {
		testkit.Missing(t, "a C toolchain")
	}
	binary, err := tools.Build(context.Background(), toolchain.Job{Inputs: []string{testkit.File(t, "box.cpp", cppSource)}, Flags: []string{"-O1"}})
	require.NoError(t, err)
	requireWasmOptAgrees(t, binary, Options{Suspends: func(from wasm.Import) bool { return from.Name == "emscripten_sleep" }})
}

func TestExportedListsOutliveThisModule(t *testing.T) {
	// Binaryen 117 calls the second f f.1, and 121 calls it f_3.
	repeated := Analyze(callgraph.New(namedModule("f", "g", "f")), Options{Whitelist: parse(t, "f@2, g")})
	assert.Equal(t, "f*\ng\n", formatted(t, repeated, "binaryen"))

	standalone := callgraph.New(testkit.Module(t, `(module (import "env" "sleep" (func $sleep))
	  (table funcref (elem $tick)) (func $tick (call $sleep)) (func $_start (export "_start") (call $sleep)))`))
	for list, want := range map[string]string{
		"_start": `["_start", "main"]`, "tick": `["dynCall_*", "main", "tick"]`, "[]": `["__no_function_can_suspend"]`,
	} {
		assert.JSONEq(t, want, formatted(t, Analyze(standalone, Options{Whitelist: parse(t, list)}), "emscripten"), list)
	}
}

func TestReasonsAndChainsAreDemangled(t *testing.T) {
	const mangled = "_RINvCs1234_3app4showdEB2_"
	a := Analyze(callgraph.New(namedModule(mangled)), Options{})
	assert.Contains(t, formatted(t, a, "lines"), mangled+"  # app::show::<f64>: calls env.sleep\n")
	why, err := a.Why("app::show")
	require.NoError(t, err)
	assert.Contains(t, why, "     app::show::<f64>\n  -> env.sleep\n")
}
