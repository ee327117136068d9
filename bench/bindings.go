package main

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/emterp/emterp/bench/guests"
)

const ownModule = "github.com/emterp/emterp"

// bindings measures what emterp bind writes, beside Export in Go and beside Embind on Node.
func bindings([]*guest) {
	defer useUsualCache()()
	inputs, _, err := guests.Sources("bound")
	check(err)
	_, root := processorTime("go", "list", "-m", "-f", "{{.Dir}}", ownModule)
	root = strings.TrimSpace(root)
	bindingsInGo(root, inputs[0])
	if *emcc != "" {
		bindingsOnNode(root, inputs[0])
	}
}

func parseNumber(text string) float64 { return must(strconv.ParseFloat(strings.TrimSpace(text), 64)) }

// bindingsInGo runs a module of its own, since the generated package is not there when this one is built.
func bindingsInGo(root, source string) {
	dir := scratch("bound")
	check(os.CopyFS(dir, os.DirFS(filepath.Join(root, "bench", "testdata", "bound"))))
	processorTime("cp", filepath.Join(root, "go.mod"), filepath.Join(root, "go.sum"), dir)
	processorTime("go", "-C", dir, "mod", "edit", "-module=bound", "-require="+ownModule+"@v0.0.0", "-replace="+ownModule+"="+root)
	processorTime(binary(), "bind", "--lang", "go", source, "-o", filepath.Join(dir, "bound.go"))
	_, lines := processorTime("go", "-C", dir, "run", ".")
	t := newTable("A call through generated bindings, beside a hand-written Export", "1.2x", "bindings", "`Export`", "ratio")
	for line := range strings.Lines(lines) {
		fields := strings.Split(line, "\t")
		ours, export := parseNumber(fields[1]), parseNumber(fields[2])
		t.row(fields[0], nanoseconds(ours), nanoseconds(export), ratio(ours/export))
	}
	t.end(false)
}

func bindingsOnNode(root, source string) {
	ours, ourPlain, theirs, theirPlain := newWebBuild(".mjs"), newWebBuild(".mjs"), newWebBuild(".mjs"), newWebBuild(".mjs")
	processorTime(binary(), "bind", "--lang", "ts", "--skip", "c_*", source, "-o", ours.path)
	processorTime(binary(), "compile", "-DPLAIN", source, "-o", ourPlain.path)
	processorTime(*emcc, "-O2", "-DEMBIND", "-lembind", source, "-o", theirs.path)
	processorTime(*emcc, "-O2", "-DPLAIN", source, "-o", theirPlain.path)
	calls := func(b webBuild, kind string) trial {
		return func() (time.Duration, string) {
			_, each := processorTime("node", filepath.Join(root, "bench", "testdata", "bound", "calls.mjs"), b.path, kind)
			return time.Duration(1e3 * parseNumber(each)), "" // a thousand calls, for the sake of precision
		}
	}
	t := newTable("Bindings on Node, beside those of emcc -O2 -lembind", "0.5x", "emterp", "Embind", "ratio")
	for _, kind := range [][2]string{
		{"numbers", "Two numbers"}, {"method", "A method"}, {"structs", "Two structs in, one out"}, {"string", "A short `std::string` in and out"},
		{"long", "One of 1,000 bytes"}, {"vector", "A `std::vector` of 100 numbers"}, {"object", "Making and destroying an object"},
	} {
		s := race(calls(ours, kind[0]), calls(theirs, kind[0]))
		t.row(kind[1], nanoseconds(s[0]/1e3), nanoseconds(s[1]/1e3), ratio(s[0]/s[1]))
	}
	t.row("A bare call of WebAssembly, with no bindings", math.NaN(), nanoseconds(race(calls(theirPlain, "bare"))[0]/1e3), math.NaN())
	added, addedByEmbind := ours.download()-ourPlain.download(), theirs.download()-theirPlain.download()
	t.row("Added to the download, gzipped", kilobytes(added), kilobytes(addedByEmbind), ratio(added/addedByEmbind))
	t.end(false)
}
