package asyncify_test

import (
	"bytes"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

const choicesWat = `(module
  (import "env" "sleep" (func $sleep))
  (import "env" "log" (func $log))
  (memory (export "memory") 1)
  (table $table funcref (elem $napper $other))
  %s
  (func $napper (call $sleep))
  (func $other (param i32))
  (func $logger (call $log))
  (func $by_table (call_indirect (i32.const 0)))
  (func $by_other_type (call_indirect (param i32) (i32.const 7) (i32.const 1)))
  (func $top (export "top") (call $by_table) (call $by_other_type)))`

func TestOptionsChooseTheFunctions(t *testing.T) {
	const sleep, exported = "imports@env.sleep", `(export "table" (table $table))`
	list := testkit.File(t, "list.txt", "napper\r\n# and\r\nby_t*\r\n")
	for _, c := range []struct{ extra, passArgs, want string }{
		{"", "", "napper logger by_table top"},
		{"", "imports@", "napper logger by_table top"},
		{"", sleep, "napper by_table top"},
		{"", "imports@env.l*", "logger"},
		{"", "imports@env.log imports@env.sleep", "napper logger by_table top"},
		{"", "ignore-imports", ""},
		{exported, sleep, "napper by_table by_other_type top"},
		{exported, sleep + " fixed-tables", "napper by_table top"},
		{`(func (param funcref) (table.set 0 (i32.const 1) (local.get 0)))`, "ignore-imports", "by_table by_other_type top"},
		{"", sleep + " ignore-indirect", "napper"},
		{"", sleep + " ignore-indirect addlist@by_table", "napper by_table"},
		{"", sleep + " ignore-indirect addlist@by_table propagate-addlist", "napper by_table top"},
		{"", sleep + " removelist@by_table", "napper"},
		{"", "onlylist@napper,by_table", "napper by_table"},
		{"", "ignore-indirect onlylist@@" + list, "napper by_table"},
	} {
		var log bytes.Buffer
		o := passOptions(t, strings.Fields(c.passArgs)...)
		require.NoError(t, o.PassArg("asyncify-verbose", &log))
		_, _, err := asyncify.Transform(testkit.Wat(t, fmt.Sprintf(choicesWat, c.extra)), o)
		require.NoError(t, err)
		var rewritten []string
		for _, line := range regexp.MustCompile(`\[asyncify\] "(\w+)"`).FindAllStringSubmatch(log.String(), -1) {
			rewritten = append(rewritten, line[1])
		}
		assert.Equal(t, c.want, strings.Join(rewritten, " "), "%s %s", c.extra, c.passArgs)
	}
}

func TestFaultyListsGiveWarnings(t *testing.T) {
	_, warnings, err := asyncify.Transform(testkit.Wat(t, fmt.Sprintf(choicesWat, "")), passOptions(t, "onlylist@by_table,napper,loger"))
	require.NoError(t, err)
	assert.Equal(t, []string{"loger matches no function: did you mean logger?", "the list has by_table but lacks its caller top"}, warnings)
}

func TestUnwindingThroughAnUnlistedFunctionTraps(t *testing.T) {
	binary := testkit.Wat(t, fmt.Sprintf(choicesWat, ""))
	for _, passArgs := range [][]string{{"onlylist@top,napper"}, {"onlylist@by_table,napper", "asserts"}, {"ignore-indirect", "asserts"}, {"ignore-imports", "asserts"}} {
		_, err := new(abiHost).load(t, transformed(t, binary, passArgs...)).call("top")
		assert.ErrorContains(t, err, "asyncify_unwound_through_unlisted_function", passArgs)
	}
}

func TestAFullBufferTrapsBeforeItOverflows(t *testing.T) {
	binary := transformed(t, testkit.Wat(t, `(module
	  (import "env" "sleep" (func $sleep))
	  (memory (export "memory") 1)
	  (func $sum (export "sum") (param $n i64) (result i64)
	    (if (i64.eqz (local.get $n)) (then (call $sleep) (return (i64.const 0))))
	    (i64.add (call $sum (i64.sub (local.get $n) (i64.const 1))) (local.get $n))))`))
	const buffer, frames, frameSize = 16, 11, 12
	for room := uint32(frames*frameSize - 2*frameSize); room <= frames*frameSize; room++ {
		h := (&abiHost{buffer: buffer, end: buffer + 8 + room}).load(t, binary)
		beyond, _ := h.module.Memory().Read(h.end, 64)
		copy(beyond, strings.Repeat("x", 64))
		results, err := h.call("sum", frames-1)
		assert.Equal(t, strings.Repeat("x", 64), string(beyond))
		if room < frames*frameSize {
			require.ErrorContains(t, err, "asyncify_buffer_is_full")
		} else {
			require.NoError(t, err)
			assert.Equal(t, []uint64{55}, results)
		}
	}
}

func TestAModuleDrivesItself(t *testing.T) {
	binary := transformed(t, testkit.Wat(t, `(module
	  (import "asyncify" "start_unwind" (func $start_unwind (param i32)))
	  (import "env" "unused" (func $unused))
	  (import "asyncify" "stop_unwind" (func $stop_unwind))
	  (import "asyncify" "start_rewind" (func $start_rewind (param i32)))
	  (import "asyncify" "stop_rewind" (func $stop_rewind))
	  (memory (export "memory") 1)
	  (data (i32.const 16) "\18\00\00\00\00\04\00\00")
	  (table funcref (elem $yield))
	  (global $asleep (mut i32) (i32.const 0))
	  (global $yielded (mut i32) (i32.const 0))
	  (func $yield (param i32)
	    (global.set $yielded (local.get 0))
	    (global.set $asleep (i32.eqz (global.get $asleep)))
	    (if (global.get $asleep) (then (call $start_unwind (i32.const 16))) (else (call $stop_rewind))))
	  (func $count (local $i i32)
	    (loop
	      (call_indirect (param i32) (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 0))
	      (br_if 0 (i32.lt_u (local.get $i) (i32.const 4)))))
	  (func (export "digits") (result i32) (local $digits i32)
	    (loop
	      (call $count)
	      (if (global.get $asleep) (then
	        (call $stop_unwind)
	        (local.set $digits (i32.add (i32.mul (local.get $digits) (i32.const 10)) (global.get $yielded)))
	        (call $start_rewind (i32.const 16))
	        (br 1))))
	    (local.get $digits)))`), "asserts")
	h := new(abiHost).load(t, binary)
	assert.Equal(t, []uint64{1234}, h.mustCall("digits"))
	assert.Zero(t, h.unwinds)
}

func TestRelocatableModulesImportTheState(t *testing.T) {
	m, err := wasm.Parse(transformed(t, testkit.Wat(t, `(module
	  (import "env" "sleep" (func $sleep))
	  (global $own (export "own") (mut i64) (i64.const 5))
	  (func (export "f") (result i64) (call $sleep) (global.get $own)))`), "relocatable"))
	require.NoError(t, err)
	assert.Equal(t, "env.__asyncify_state env.__asyncify_data", fmt.Sprint(m.Globals[0].Import, m.Globals[1].Import))
	own, _ := m.Export("own", wasm.ExternGlobal)
	assert.Equal(t, wasm.I64, m.Globals[own].Type)
	assert.Len(t, m.Memories, 1, "a module without a memory gets one")
}

func TestNamesStayAndStaleSectionsGo(t *testing.T) {
	binary := wasm.Writer(testkit.Wat(t, `(module $game
	  (import "env" "sleep" (func $sleep))
	  (global $score (mut i32) (i32.const 0))
	  (func $play (param $level i32) (call $sleep) (global.set $score (local.get $level))))`))
	for _, name := range []string{".debug_line", "licence", "dylink.0", wasm.NullGuardSection} {
		binary.Custom(name, nil)
	}
	out := transformed(t, binary)
	text := string(testkit.Run(t, "wasm2wat", testkit.File(t, "out.wasm", string(out))))
	for _, name := range []string{"module $game", "func $play", "param $level", "global.set $score"} {
		assert.Contains(t, text, name)
	}
	m, err := wasm.Parse(out)
	require.NoError(t, err)
	assert.Equal(t, []wasm.Custom{{Name: "dylink.0", Data: []byte{}}, {Name: "licence", Data: []byte{}}, {Name: wasm.NullGuardSection, Data: []byte{}}}, m.Customs)
	assert.Contains(t, string(out[:20]), "dylink.0")
}

func TestOutputNeedsNoNewFeature(t *testing.T) {
	out := transformed(t, testkit.Wat(t, fmt.Sprintf(choicesWat, "")))
	testkit.Run(t, "wasm-validate", "--disable-multi-value", "--disable-simd", "--disable-sign-extension", "--disable-mutable-globals",
		"--disable-reference-types", "--disable-bulk-memory", testkit.File(t, "out.wasm", string(out)))
}

func TestOutputIsTheSameOnAnyNumberOfCores(t *testing.T) {
	binary := testkit.RandomModule(1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := transformed(t, binary)
	runtime.GOMAXPROCS(8)
	assert.Equal(t, want, transformed(t, binary))
}

func TestRefusals(t *testing.T) {
	plain := testkit.Wat(t, fmt.Sprintf(choicesWat, ""))
	sleeper := func(fields string) []byte {
		return testkit.Wat(t, `(module (import "env" "sleep" (func $sleep)) (table 1 externref) `+fields+`)`)
	}
	using := func(proposal, text string) []byte {
		return testkit.Run(t, "wat2wasm", "--debug-names", "--enable-"+proposal, "--output=-", testkit.File(t, "in.wat", text))
	}
	for _, c := range []struct {
		binary   []byte
		passArgs []string
		want     string
	}{
		{transformed(t, plain), nil, "exports asyncify_start_unwind, so it is already asyncified"},
		{sleeper(`(func $holds (param externref) (result externref) (call $sleep) (local.get 0))`), nil, `function holds keeps a reference \(externref\)`},
		{sleeper(`(func $under (result externref) (table.get 0 (i32.const 0)) (loop (call $sleep)))`), nil, "function under keeps a reference"},
		{sleeper(`(func $looped (loop (table.get 0 (i32.const 0)) (call $sleep) (drop)))`), nil, "function looped keeps a reference"},
		{using("threads", `(module (memory 1 1 shared))`), nil, "threads"},
		{testkit.Wat(t, `(module (import "asyncify" "start_unwind" (func)))`), nil, "asyncify.start_unwind .* is not one of"},
		{plain, []string{"onlylist@top", "addlist@top"}, "cannot be combined"},
		{plain, []string{"removelist@t*", "addlist@top"}, "function top is in both"},
		{plain[:len(plain)/2], nil, "section"},
		{[]byte("(module)"), nil, "not a WebAssembly"},
	} {
		_, _, err := asyncify.Transform(c.binary, passOptions(t, c.passArgs...))
		require.Error(t, err, c.want)
		assert.Regexp(t, c.want, err.Error())
	}
	assert.ErrorContains(t, new(asyncify.Options).PassArg("asyncify-only@f", nil), `unknown pass argument "asyncify-only"`)

	dead := transformed(t, sleeper(`(memory (export "memory") 1)
	  (func (export "f") (param externref) (table.set 0 (i32.const 0) (local.get 0)) (call $sleep))`))
	h := new(abiHost).load(t, dead)
	h.mustCall("f", 0)
	assert.Equal(t, 1, h.unwinds, "a reference that is dead at the call is no obstacle")
}
