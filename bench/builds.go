package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/emterp"
)

// part is the text of C function number %[1]d. It may sleep, and calls through a pointer.
const part = `
static int halve%[1]d(int n) { return n / 2 + %[1]d; }
int (*volatile hook%[1]d)(int) = halve%[1]d;
int part%[1]d(int n) {
  char text[32];
  for (int i = 0; i < n; i++) n -= hook%[1]d(i) %% 3;
  if (n == %[1]d) emscripten_sleep(0);
  return snprintf(text, sizeof text, "%%d", n);
}
`

// class is the text of C++ class number %[1]d, with the types that its methods take.
const class = `
enum class Mode%[1]d { slow, fast };
struct Entry%[1]d { std::string name; double weights[3]; Mode%[1]d mode; };
class Shelf%[1]d {
public:
  void add(const Entry%[1]d &entry) { last = entry; }
  virtual Entry%[1]d newest() const { return last; }
  virtual ~Shelf%[1]d() {}
private:
  Entry%[1]d last;
};
EMTERP_CLASS(Shelf%[1]d);
`

const partHeaders = "#include <emscripten.h>\n#include <setjmp.h>\n#include <stdio.h>\n"

// mainCalling returns a main that runs a statement for each part, whose number is %[1]d.
func mainCalling(parts int, statement string) string {
	return repeated(parts, "int part%d(int);\n") + "int main(int n, char **argv) {\n" + repeated(parts, statement+"\n") + "return 0;\n}\n"
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// writeSource makes a file that no cache has seen, and returns its name in the scratch folder.
func writeSource(name, text string) string {
	check(os.WriteFile(scratch(name), fmt.Appendf(nil, "%s%s\nint unseen%s = 1;\n", partHeaders, text, rand.Text()), 0o644))
	return name
}

func builds([]*guest) {
	defer useUsualCache()()
	const plainCall = "n += part%[1]d(n);"
	growth("Building 10 files", [3]int{1, 10, 100}, func(files int, clock clock) {
		sources, objects := []string{writeSource("main.c", mainCalling(files, plainCall))}, []string{"main.o"}
		for i := range files {
			sources, objects = append(sources, writeSource(fmt.Sprint("part", i, ".c"), fmt.Sprintf(part, i))), append(objects, fmt.Sprint("part", i, ".o"))
		}
		all := strings.Join(sources, " ")
		clock.command("emterp compile", "compile %s -o parts.emt", all)
		clock.command("the same again", "compile %s -o parts.emt", all)
		clock.command("emterp precompile", "precompile --for run parts.emt -o parts.code")
		clock.each("emterp cc -c, for each", len(sources), func(i int) { command("cc -O2 -c " + sources[i])() })
		clock.command("emterp ar", "ar rcs libparts%d.a %s", files, strings.Join(objects[1:], " "))
		clock.command("emterp cc, to link", "cc main.o libparts%d.a -o parts", files)
		clock.command("emterp cc, to link a page", "cc main.o libparts%d.a -o parts.html", files)
	})
	growth("Binding 20 classes", [3]int{1, 20, 200}, func(classes int, clock clock) {
		source := writeSource("classes.cpp", "#include <emterp/bind.h>\n#include <string>\n"+repeated(classes, class))
		clock.command("emterp bind --lang go", "bind --lang go %s -o shelves/shelves.go", source)
		clock.command("then --lang ts", "bind --lang ts %s -o shelves.mjs", source)
	})
	for _, shape := range []struct {
		title, file, statement string
		usual                  int
	}{
		{"calls", "whole.c", plainCall, 100},
		{"calls under setjmp", "whole.c", "{ static jmp_buf b; if (!setjmp(b)) n += part%[1]d(n); }", 20},
		{"calls under try", "whole.cpp", "try { n += part%[1]d(n); if (!n) throw n; } catch (int) { n++; }", 50},
	} {
		title := fmt.Sprintf("Building a main of %d %s", shape.usual, shape.title)
		growth(title, [3]int{1, shape.usual, 10 * shape.usual}, func(parts int, clock clock) {
			buildEveryWay(writeSource(shape.file, repeated(parts, part)+mainCalling(parts, shape.statement)), clock)
		})
	}
}

func buildEveryWay(source string, clock clock) {
	clock.command("emterp compile --emit wasm", "compile --emit wasm %s -o whole.wasm", source)
	clock.command("with -g -O0 and red zones", "compile -g -O0 --cflag=-femterp-redzones %s -o guarded.emt", source)
	clock.command("from the module, an ES module", "compile whole.wasm -o whole.mjs")
	clock.command("from the module, a page", "compile whole.wasm -o whole.html")
	clock.command("emterp asyncify", "asyncify whole.wasm -o async.wasm")
	module := must(os.ReadFile(scratch("whole.wasm")))
	clock("asyncify.Transform", func() {
		_, _, err := asyncify.Transform(module, asyncify.Options{})
		check(err)
	})
	for _, backend := range []emterp.Backend{emterp.Wazero, emterp.LLVM} {
		options := &emterp.CompileOptions{Backend: backend, CacheDir: must(os.MkdirTemp(scratch(""), "cache"))}
		prepare := func() {
			p := must(emterp.Compile(module, options))
			check(errors.Join(p.Prepare(ctx, emterp.Config{}), p.Close()))
		}
		clock(fmt.Sprint("Compile and Prepare on ", backend), prepare)
		clock(fmt.Sprint("again on ", backend), prepare)
	}
}
