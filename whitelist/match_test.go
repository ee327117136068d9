package whitelist

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// namedModule has the import env.sleep, then a function for each name that calls it.
func namedModule(names ...string) *wasm.Module {
	m := &wasm.Module{Types: []wasm.FuncType{{}}, Funcs: []wasm.Func{{Name: "sleep", Import: &wasm.Import{Module: "env", Name: "sleep"}}}}
	for _, name := range names {
		m.Funcs = append(m.Funcs, wasm.Func{Name: name, Code: []byte{byte(wasm.OpCall), 0, byte(wasm.OpEnd)}})
	}
	if err := m.Validate(); err != nil {
		panic(err)
	}
	return m
}

func selection(t testing.TB, m *wasm.Module, text string) (fns []uint32) {
	t.Helper()
	selected, _ := parse(t, text).Select(m, true)
	for fn, chosen := range selected {
		if chosen {
			fns = append(fns, uint32(fn))
		}
	}
	return fns
}

var dialectNames = []string{
	1: "tick", 2: "helper", 3: "helper", 4: "merged", 5: "merged.12", 6: "thin.llvm.8127", 7: "put(char*)", 8: "put(char const*)",
	9: "Game::run(int, std::__2::vector<int, std::__2::allocator<int> > const&)", 10: "_ZN4Game4stopEi", 11: "local(int) (.llvm.55)",
	12: "app::play::h0123456789abcdef", 13: "_RNvCs1234_3app4wait", 14: "exit", 15: "_exit", 16: "", 17: `esc\28int\2c\20int\29`,
	18: "_$LT$app..Game$u20$as$u20$core..ops..Drop$GT$::drop::h0123456789abcdef", 19: "main",
}

func TestDialects(t *testing.T) {
	m := namedModule(dialectNames[1:]...)
	for text, want := range map[string][]uint32{
		"tick": {1}, `["_tick"]`: {1}, "ti*": {1}, "_ti*": {1}, "t?ck": {1}, "[\"[s-u]ick\"]": {1}, "t[!i]ck": nil, `"ti*"`: nil,
		"helper": {2, 3}, "helper@2": {3}, "helper@3": nil, "helper_3": {3},
		"merged": {4, 5}, "merged@1": {4}, "merged.12": {5}, "thin": {6}, "thin.llvm.1": {6}, "local(int)": {11}, "_ZL5locali": {11},
		"put(char*)": {7}, "put": {7, 8}, "put(*)": {7, 8}, "_Z3putPKc": {8}, "__Z3putPc": {7}, "put(char.const*)": {8},
		"Game::run(int,\u00a0std::__2::vector<int, std::__2::allocator<int>> const&)": {9},
		"Game::run(int?.std::__2::vector<int?.std::__2::allocator<int>>.const#)":      {9},
		"__ZN4Game3runEiRKNSt3__26vectorIiNS0_9allocatorIiEEEE":                       {9},
		"Game::stop(int)": {10}, "__ZN4Game4stopEi": {10}, "Game::*": {9, 10}, "__ZN4Game3run*": {9},
		"app::play": {12}, "_ZN3app4play17hfedcba9876543210E": {12}, "app::wait": {13}, "<app::Game as core::ops::Drop>::drop": {18},
		"_exit": {15}, `["_main", "_exit"]`: {14, 19}, `["_main", "__exit"]`: {15, 19},
		"func[16]": {16}, "15": {16}, "func[0]": nil, "func[99]": nil, "sleep": nil, "esc(int, int)": {17},
	} {
		assert.Equal(t, want, selection(t, m, text), text)
	}
}

func TestRustNamesMatchInBothManglings(t *testing.T) {
	legacy := namedModule(
		"_ZN3app4show17h12d42804ebed66bcE",
		"_ZN3app4show17h378da2bd23707755E",
		"_ZN3app4game13Hero$LT$T$GT$4wait17h782fa6028b772f65E",
		"_ZN61_$LT$app..game..Hero$LT$T$GT$$u20$as$u20$app..game..Actor$GT$3act17h3b7b7d101195d455E",
		"_ZN68_$LT$fn$LP$u32$RP$$u20$.$GT$$u20$u64$u20$as$u20$app..game..Actor$GT$3act17hf69a697453a341f0E",
		"_ZN4core3ptr37drop_in_place$LT$app..game..Ghost$GT$17h73e1ad50d8c3cdfeE",
		"_ZN3std2rt10lang_start28_$u7b$$u7b$closure$u7d$$u7d$17h64c070b7348ab6f5E.llvm.844218635269881629",
		"_ZN3app8caf$ue9$17hf9cf08d32248b95aE",
	)
	v0 := namedModule(
		"_RINvCsfbeJNkprWQE_3app4showdEB2_",
		"_RINvCsfbeJNkprWQE_3app4showTlcEEB2_",
		"_RNvMs0_NtCsfbeJNkprWQE_3app4gameINtB5_4HeroaE4waitB7_",
		"_RNvXNtCsfbeJNkprWQE_3app4gameINtB2_4HerohENtB2_5Actor3actB4_",
		"_RNvXs3_NtCsfbeJNkprWQE_3app4gameFmEyNtB5_5Actor3act",
		"_RINvNtCs247YrygNUAC_4core3ptr13drop_in_placeNtNtCsfbeJNkprWQE_3app4game5GhostEBK_",
		"_RNCINvNtCs8v1rFTdFJUG_3std2rt10lang_startuE0CsfbeJNkprWQE_3app.llvm.3009862012851239784",
		"_RNvCsfbeJNkprWQE_3appu7caf_dma",
	)
	for text, want := range map[string][]uint32{
		"app::show":             {1, 2},
		"app::show::<i128>":     nil,
		"app::game::Hero::wait": {3},
		"<app::game::Hero as app::game::Actor>::act":   {4},
		"<fn(u32) -> u64 as app::game::Actor>::act":    {5},
		"core::ptr::drop_in_place":                     {6},
		"core::ptr::drop_in_place<app::game::Ghost>":   {6},
		"core::ptr::drop_in_place::<app::game::Ghost>": {6},
		"std::rt::lang_start::{{closure}}":             {7},
		"app::café":                                    {8},
	} {
		assert.Equal(t, want, selection(t, legacy, text), "legacy: %s", text)
		assert.Equal(t, want, selection(t, v0, text), "v0: %s", text)
	}
	assert.Equal(t, []uint32{2}, selection(t, v0, "app::show::<(i32, char)>"))
}

func TestMainIsTheUsersWithItsStartUp(t *testing.T) {
	for own, wat := range map[string]string{
		"__original_main": `(func $__original_main) (func $_start (call $__original_main)) (func $_start.command_export (export "_start") (call $_start))`,
		"__main_argc_argv": `(func $__main_argc_argv) (func $__main_void (call $__main_argc_argv))
		  (func $_start (export "_start") (call $__main_void))`,
		"main": `(func $main) (func $__main_void (call $main)) (func $__original_main (call $__main_void))
		  (func $_start (export "_start") (call $__original_main))`,
	} {
		m := testkit.Module(t, `(module (func $other) `+wat+`)`)
		modes, warnings := Assign(callgraph.New(m), Options{Whitelist: parse(t, "hot: main")})
		assert.Empty(t, warnings)
		assert.Equal(t, []Mode{Native, Hot}, modes[:2], own)
		for _, mode := range modes[2:] {
			assert.Equal(t, Bytecode, mode, own)
		}
	}
}

func requireNamesSelectTheirOwn(t *testing.T, m *wasm.Module) {
	for fn := uint32(1); int(fn) < len(m.Funcs); fn++ {
		name := Names(m, []uint32{fn})[0]
		require.Equal(t, []uint32{fn}, selection(t, m, name+"  # a comment"), name)
		require.Equal(t, []uint32{fn}, selection(t, m, "hot: "+name), name)
	}
}

func TestNamesSelectExactlyTheirFunction(t *testing.T) {
	requireNamesSelectTheirOwn(t, namedModule(append(dialectNames[1:], "a # b", "#x", "*", " pad ", "two\nlines", "hot: x", "func[1]",
		"helper@1", "[bracket", `"q"`, "a,b", "f(", "\ufeffbom", "\x1b[31m", `{"json`, "x.1", "x.1", "日本語")...))
	assert.Equal(t, []string{"func[16]", "helper@2", "tick"}, Names(namedModule(dialectNames[1:]...), []uint32{1, 16, 3, 0, 1}))
}

func FuzzNames(f *testing.F) {
	f.Add("f", "f.1", "f@1")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if all := a + " " + b + " " + c; utf8.ValidString(all) && !strings.Contains(all, "main") {
			requireNamesSelectTheirOwn(t, namedModule(a, b, c, a))
		}
	})
}

func TestUnmatchedEntriesAreExplained(t *testing.T) {
	m := namedModule("D_DoomLoop", "draw_frame", "Game::run(int)", "main")
	m.Customs = []wasm.Custom{{Name: ".debug_str", Data: []byte("x\x00draw_flame\x00")}}
	for text, want := range map[string]string{
		"d_doomloop":      "did you mean D_DoomLoop?",
		"draw_farme":      "did you mean draw_frame?",
		"Game::run(long)": "did you mean Game::run(int)?",
		"mian":            "did you mean main?",
		"draw_flame":      "the debug information knows it, so it was probably inlined",
		"wait_a_bit":      "probably inlined",
		"sleep":           "it is an import",
		"func[9]":         "none with that index",
		"R_*":             "R_* matches no function",
	} {
		_, warnings := parse(t, text).Select(m, true)
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0], want)
	}
	_, warnings := parse(t, "main").Select(namedModule(""), true)
	assert.Contains(t, warnings[0], "the module has no names")
}
