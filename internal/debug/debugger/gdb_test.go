package debugger_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// gdbScript steps until main has returned, and prints each line with the values of the expressions there.
// It passes over a line that is only a jump to the next instruction: WebAssembly has no code for that.
// Where gdb then stops twice in a row on one line of one frame, as it also does after code of no line, that counts once.
const gdbScript = `
gdb.execute("set debug-file-directory /nonexistent")
gdb.execute("set print elements 200")
gdb.execute("break main")
gdb.execute("run")

def show(line):
    print("@line", line)
    for expression in %s:
        try:
            print("@" + expression, "=", gdb.execute("print " + expression, to_string=True).split(" = ", 1)[1].strip())
        except gdb.error:
            print("@" + expression, "fails")

shown = None
while gdb.selected_inferior().pid and gdb.selected_frame().find_sal().symtab:
    frame = gdb.selected_frame()
    line, code = frame.find_sal().line, frame.architecture().disassemble(frame.pc())[0]
    words = code["asm"].split()
    idle = words[0] in ("jmp", "b") and words[1] == hex(code["addr"] + code["length"])
    if not idle and shown != (line, frame.read_register("sp")):
        shown = (line, frame.read_register("sp"))
        show(line)
    gdb.execute("%s", to_string=True)
`

// address matches a pointer, with the name that gdb gives to a variable there.
var address = regexp.MustCompile(`0x[1-9a-f][0-9a-f]*( <(box|text|padded|value|direct|square|grid)(\+\d+)?>)?`)

func gdbTrace(t *testing.T, binary, command string, expressions []string) (trace []string) {
	script := testkit.File(t, "trace.py", fmt.Sprintf(gdbScript, `["`+strings.Join(expressions, `", "`)+`"]`, command))
	output, err := exec.CommandContext(t.Context(), testkit.Tool(t, "gdb"), "-nx", "-batch", "-iex", "set debuginfod enabled off", "-x", script, binary).CombinedOutput()
	require.NoError(t, err, string(output))
	for line := range strings.Lines(string(output)) {
		if text, ok := strings.CutPrefix(strings.TrimSpace(line), "@"); ok {
			trace = append(trace, address.ReplaceAllString(text, "ADDRESS"))
		}
	}
	require.NotEmpty(t, trace, string(output))
	return trace
}

func (s session) trace(motion emterp.Motion, expressions []string) (trace []string) {
	for ; s.LastStop().Reason != emterp.StopExit; s.move(motion) {
		trace = append(trace, fmt.Sprint("line ", s.Stack(1)[0].Line))
		for _, expression := range expressions {
			if v, err := s.Evaluate(0, expression); err != nil {
				trace = append(trace, expression+" fails")
			} else {
				trace = append(trace, address.ReplaceAllString(expression+" = "+v.Print(0), "ADDRESS"))
			}
		}
	}
	return trace
}

func TestLinesAndValuesAgreeWithGDB(t *testing.T) {
	for _, path := range programs(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			header, _, _ := strings.Cut(strings.TrimPrefix(string(source), "// print: "), "\n")
			expressions := strings.Split(header, "; ")
			binary := filepath.Join(t.TempDir(), "native")
			testkit.Run(t, "clang", "-gdwarf-4", "-O0", "-w", "-fsigned-char", path, "-o", binary)
			for version, motion := range map[string]emterp.Motion{"-gdwarf-4": emterp.Step, "-gdwarf-5": emterp.Next} {
				want := gdbTrace(t, binary, map[emterp.Motion]string{emterp.Step: "step", emterp.Next: "next"}[motion], expressions)
				s := debug(t, build(t, path, version), emterp.Config{}, emterp.DebugOptions{Check: true})
				assert.Equal(t, strings.Join(want, "\n"), strings.Join(s.trace(motion, expressions), "\n"), version)
			}
		})
	}
}
