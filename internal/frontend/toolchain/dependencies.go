package toolchain

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// dependencies reads the make rule that -MD writes.
func dependencies(rule string) []string {
	rule = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "$$", "$").Replace(rule)
	return splitWords(strings.TrimPrefix(rule, "object:"))
}

func (in *invocation) onlyDependencies() bool {
	return slices.Contains(in.stop, "-M") || slices.Contains(in.stop, "-MM")
}

// ruleFile returns where the make rule of a source goes. That is "-" for the standard output.
func (in *invocation) ruleFile(source string) string {
	named := valuesOf(in.depends, "-MF")
	switch {
	case len(named) > 0:
		return named[len(named)-1]
	case in.onlyDependencies() && !in.alsoDependencies():
		return cmp.Or(in.output, "-")
	case in.output != "":
		return strings.TrimSuffix(in.output, filepath.Ext(in.output)) + ".d"
	}
	return stem(source) + ".d"
}

func (in *invocation) alsoDependencies() bool {
	return slices.Contains(in.depends, "-MD") || slices.Contains(in.depends, "-MMD")
}

// writeDependencies does what -MD and -MMD ask of a command that links. Sources that share a file each get a rule in it.
func (b *builder) writeDependencies(in *invocation, stdout io.Writer) error {
	if !in.alsoDependencies() {
		return nil
	}
	rules := map[string][]byte{}
	for _, it := range in.items {
		if it.language == "" {
			continue
		}
		rule, err := b.ruleOf(it, in)
		if err != nil {
			return err
		}
		file := in.ruleFile(it.path)
		rules[file] = append(rules[file], rule...)
	}
	for file, text := range rules {
		if err := writeOutput(file, b.withoutOurHeaders(text), 0o666, stdout); err != nil {
			return err
		}
	}
	return nil
}

// ruleOf preprocesses a source for its make rule. One that is not preprocessed has none.
func (b *builder) ruleOf(source item, in *invocation) ([]byte, error) {
	file, err := b.scratch("rule.d")
	if err != nil {
		return nil, err
	}
	args := []string{"-w", "-E", "-o", os.DevNull, "-MF", file, "-x", source.language, b.spelling(source.path)}
	if len(valuesOf(in.depends, "-MT", "-MQ")) == 0 {
		args = append(args, "-MQ", cmp.Or(in.output, stem(source.path)+".o"))
	}
	cmd, _, err := b.compiler(isCXX(source.language), flagsFor(source.language, in.compile), in.depends, args)
	if err != nil {
		return nil, err
	}
	if source.path == "-" {
		text, _ := b.readSource(item{path: "-"}) // the compile has read it already
		cmd.Stdin = bytes.NewReader(text)
	}
	if err := b.run("listing the headers of "+source.path, cmd); err != nil || !exists(file) {
		return nil, err
	}
	return os.ReadFile(file)
}

// withoutOurHeaders takes emterp's headers out of make rules, since their folder ends with the build.
func (b *builder) withoutOurHeaders(rules []byte) []byte {
	work := regexp.QuoteMeta(filepath.Base(b.work.path))
	header := `(\\ |\S)*[/\\]` + work + `[/\\][^\s:]*`
	phony, prerequisite := `(?m)^`+header+`:\r?\n`, ` (\\\r?\n +)?`+header
	return regexp.MustCompile(phony+"|"+prerequisite).ReplaceAll(rules, nil)
}

// cleanDependencyFiles applies withoutOurHeaders to the rules that the compiler wrote for sources.
func (b *builder) cleanDependencyFiles(in *invocation, sources []string) error {
	for _, source := range sources {
		file := in.ruleFile(source)
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		rules, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if cleaned := b.withoutOurHeaders(rules); len(cleaned) < len(rules) {
			if err := writeOutput(file, cleaned, 0o666, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
