package whitelist

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

func parse(t testing.TB, text string) *List {
	t.Helper()
	list, err := Parse([]byte(text))
	require.NoError(t, err)
	return list
}

func TestUntidyListsEqualCleanOnes(t *testing.T) {
	const clean = "main\nhot: run\nf(int, char*)\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{
		"\ufeffmain\r\nhot: run\r\nf(int, char*)\r\n",
		"main\rhot: run\rf(int, char*)",
		"\n\n  main \t\n\n\thot:run\u00a0\nf(int, char*)",
		"run\nmain\nmain\nhot:   run\nf(int, char*)\nrun",
		"# a list\nmain  # why, and why not\nhot: run\t#\nf(int, char*)\u00a0# g(x)",
		"main,f(int, char*), hot: run,",
		`"main" # quoted` + "\nmain\nhot: run\nf(int, char*)",
		"\ufeff [\r\n \"main\", \" hot: run \", \"f(int, char*)\", \"main\", \"\"]\r\n",
		wide,
	} {
		assert.Equal(t, parse(t, clean), parse(t, text), "%q", text)
	}
}

func TestCommasInsideNamesDoNotSplit(t *testing.T) {
	for _, name := range []string{
		"std::map<int, long>::at(int)", "operator>(A, B)", "operator<<(A&, B)", "A::operator,(int)", "A::operator->()",
		"call<fn(u8) -> u8, u16>", "f()::{lambda(int, int)#1}::operator()(int, int) const", "hot::loop(int)",
	} {
		assert.Equal(t, []entry{{text: name}, {text: "z"}}, parse(t, name+",z").entries)
	}
}

func TestBrokenListsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[\n\"main\",\n\"a\"\n\"b\"]":      "line 4",
		"[\r\n\"main\",\r\n]":              "line 3",
		"[\"main\",\n\"a\"\n\n":            "line 2",
		"[\n\n7]":                          "line 3: not a JSON array of names: found a JSON number",
		`{"only": ["main"]}`:               "line 1",
		"main\n\"unclosed\n":               "line 2",
		wasm.Header + "\x01\x04\x01\x60\n": "binary file",
	} {
		_, err := Parse([]byte(text))
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

func TestOpen(t *testing.T) {
	path := testkit.File(t, "list.txt", "main\n")
	for _, spec := range []string{path, "@" + path, ` ["main"]`} {
		list, err := Open(spec)
		require.NoError(t, err)
		assert.Equal(t, parse(t, "main"), list)
	}
	_, err := Open(filepath.Join(t.TempDir(), "main"))
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = Open(testkit.File(t, "bad.json", "[\n1]"))
	assert.ErrorContains(t, err, "bad.json: line 2")
}

func TestMatchImports(t *testing.T) {
	imports := []wasm.Import{{Module: "env", Name: "sleep"}, {Module: "wasi_unstable", Name: "fd_read"}, {Module: "envy", Name: "nap"}}
	for spec, want := range map[string][]bool{
		"env.sleep, wasi_*.fd_read": {true, true, false},
		"env.*":                     {true, false, false},
		"nap":                       {false, false, true},
		"*":                         {true, true, true},
		"env.slee":                  {false, false, false},
		"":                          {false, false, false},
		`["envy.nap"]`:              {false, false, true},
		"@" + testkit.File(t, "imports", "env.sleep\r\n"): {true, false, false},
	} {
		matches, err := MatchImports([]string{spec})
		require.NoError(t, err)
		assert.Equal(t, want, []bool{matches(imports[0]), matches(imports[1]), matches(imports[2])}, spec)
	}
	_, err := MatchImports([]string{"env."})
	assert.ErrorContains(t, err, "module.name")
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"main\nhot: f* # c", `["_main", "__Z1fi"]`, `"a\n",g[a-c]?,func[1],h@2`, "_ZN1a1b*"} {
		f.Add([]byte(seed))
	}
	m := namedModule("main", "f(int)", "h", "h", "")
	f.Fuzz(func(t *testing.T, data []byte) {
		if list, err := Parse(data); err == nil {
			selected, _ := list.Select(m, true)
			assert.False(t, selected[0], "an import is never selected")
		}
	})
}
