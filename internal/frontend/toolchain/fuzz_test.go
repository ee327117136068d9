package toolchain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

func FuzzArguments(f *testing.F) {
	f.Add(`-o "a b" -Wl,-z,relro -lm -x c - -MF d -Xlinker -rpath`)
	f.Add(`-s STACK_SIZE=5MB -sNO_EXIT_RUNTIME -sEXPORTED_FUNCTIONS="['_f']" --use-port=sdl2:a --preload-file a --shell-file=b -g4 a.c`)
	f.Add(`--output=a -Wp,-I/usr/include,-MD,d -Xclang -I -Xclang b -sUSE_SDL=1 -shared -Wl,--whole-archive,-l:c.a -fcommon`)
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.ReplaceAll(line, "@", "") // which would read a file
		for _, args := range [][]string{dependencies(line), responseWords(line)} {
			if in, err := parseArgs(args, false); err == nil {
				items, _ := in.resolve()
				assert.LessOrEqual(t, len(items), len(in.items))
			}
		}
	})
}

func FuzzSymbols(f *testing.F) {
	object := wasm.Header + "\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x0a\x04\x01\x02\x00\x0b" + "\x00\x12\x07linking\x02\x08\x07\x01\x00\x80\x01\x00\x01f"
	found := newSymbols()
	require.NoError(f, found.read([]byte(object)))
	require.Equal(f, []string{"f"}, found.kept)
	f.Add([]byte(object))
	f.Add([]byte(archiveMagic + "a.o/            0           0     0     644     44        `\n" + object))
	f.Fuzz(func(t *testing.T, data []byte) {
		if found := newSymbols(); found.read(data) == nil && len(found.kept) > 0 {
			assert.True(t, found.bindings)
		}
	})
}

// FuzzHostArchives checks that a file of the host's passes for WebAssembly only if it is an archive, or begins as a module.
func FuzzHostArchives(f *testing.F) {
	index := fmt.Sprintf("%s%-48s%-10d`\n%s", archiveMagic, "/", 4, "\x00\x00\x00\x00")
	member := fmt.Sprintf("%-48s%-10d`\n", "a.o/", len(wasm.Header))
	require.True(f, holdsWasm(testkit.File(f, "a.a", index+member+wasm.Header)))
	require.False(f, holdsWasm(testkit.File(f, "a.a", index+member+"\x7fELF")))
	f.Add(index + member + wasm.Header)
	f.Fuzz(func(t *testing.T, data string) {
		if holdsWasm(testkit.File(t, "a.a", data)) {
			assert.True(t, strings.HasPrefix(data, archiveMagic) || strings.HasPrefix(data, wasm.Header))
		}
	})
}

// oldC has a common variable, a call of the wrong signature, and a call through a cast pointer.
const oldC = `int shared, one(int), (*volatile pointer)(int) = one;
	int _start(void) { return one(1) + ((int (*)(int, int))pointer)(shared, 2) + ((int (*)(int, int))one)(1, 2); }`

func clangOutput(t testing.TB, source string, flags ...string) []byte {
	return testkit.Run(t, "clang", append(flags, "--target=wasm32", "-w", "-o", "-", testkit.File(t, "seed.c", source))...)
}

// FuzzObjectEdits makes each change that comes before a link. An object that could be read still can.
func FuzzObjectEdits(f *testing.F) {
	object := wasm.Writer(clangOutput(f, oldC, "-O1", "-c"))
	object.Custom(commonSection, nil)
	member := func(name string, data []byte) string { return fmt.Sprintf("%-48s%-10d`\n%s", name, len(data), data) }
	f.Add([]byte(object))
	f.Add([]byte(archiveMagic + member("/", []byte("\x00\x00\x00\x01\x00\x00\x00\x00one\x00")) + member("a.o/", object)))
	f.Fuzz(func(t *testing.T, data []byte) {
		inputs := []linkInput{{name: "a.o", data: slices.Clone(object)}, {name: "libb.so", data: slices.Clone(data)}}
		indexedNames(data)
		funcs, err := readUserFuncs(inputs)
		if err != nil {
			return
		}
		require.NoError(t, yieldToProgram(inputs))
		_, err = mergeCommons(inputs)
		require.NoError(t, err)
		require.NoError(t, eachInputObject(inputs, func(o *objectFile) {
			_, err := readObject(o.withSeparateCalls(slices.Collect(maps.Keys(funcs.pointers))))
			require.NoError(t, err)
		}))
	})
}

// FuzzPatches changes the parts of a module that the linker copies from objects unchecked. A valid module stays valid.
func FuzzPatches(f *testing.F) {
	linked := clangOutput(f, oldC+"int one(int n) { return n; }", "-O0", "-nostdlib")
	m, err := wasm.Decode(linked)
	require.NoError(f, err)
	start, _ := exportedFunc(m, "_start")
	f.Add(m.Funcs[start].Code, []byte("cast 1 1 2 1\nloose one\nany one\n"), false)
	f.Add([]byte{byte(wasm.OpCallIndirect), 99, 0, byte(wasm.OpEnd)}, []byte{}, true)
	f.Fuzz(func(t *testing.T, code, notes []byte, anyCasts bool) {
		m.Funcs[start].Code = code
		module := wasm.Writer(m.Encode())
		module.Custom(castsSection, notes)
		_, invalid := wasm.Parse(module)
		p, err := newPatch(module)
		if err != nil {
			return
		}
		funcs := &userFuncs{definitions: map[string]int{"one": 1, "_start": 1}}
		p.adaptDirectCalls(p.findStandIns(funcs))
		p.adaptIndirectCalls(funcs, anyCasts)
		patched, err := p.finish()
		require.NoError(t, err)
		patched, err = addChecks(patched, true, true)
		if invalid == nil {
			require.NoError(t, err)
			_, err = wasm.Parse(patched)
			require.NoError(t, err)
		}
	})
}

// FuzzRedZones checks that lines are only added and lengthened.
func FuzzRedZones(f *testing.F) {
	ir := string(clangOutput(f, `int table[2]; void use(int *); void f(void) { int local; use(&local); }`, "-g", "-S", "-emit-llvm"))
	require.Contains(f, withRedZones(ir), "%.red.before")
	require.Contains(f, withRedZones(ir), "@.red.before")
	f.Add(ir)
	f.Fuzz(func(t *testing.T, ir string) {
		guarded := withRedZones(ir)
		require.GreaterOrEqual(t, len(guarded), len(ir))
		require.GreaterOrEqual(t, strings.Count(guarded, "\n"), strings.Count(ir, "\n"))
	})
}

// FuzzCastWarnings reads any text as one of the compiler's warnings.
func FuzzCastWarnings(f *testing.F) {
	f.Add(`cast from 'int (*)(int, ...)' to 'handler' (aka 'void (*const)(void (*)(), struct (unnamed at a.c:1:2) *)') converts`)
	f.Fuzz(func(t *testing.T, message string) {
		if c, found := castIn(message); found {
			require.Equal(t, []cast{c}, parseCastNotes([]byte(c.String())).casts)
		}
	})
}

// FuzzIncludeQuestions checks that no text before it hides a question from the cache.
func FuzzIncludeQuestions(f *testing.F) {
	f.Add("#ifdef __has_include\n#if __has_include_next(\"a.h\") || __has_embed(NAME)\n__asm__(\".incbin\");")
	f.Fuzz(func(t *testing.T, text string) {
		var s survey
		s.scan([]byte(text + "\n#if __has_include(<last.h>)"))
		require.Contains(t, s.asked, "last.h")
	})
}
