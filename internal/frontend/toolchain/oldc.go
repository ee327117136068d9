package toolchain

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// Old C relies on what native ABIs and linkers forgive, and WebAssembly does not. The compile leaves notes in custom
// sections of the object. The link then merges common variables (common.go), and leads calls of the wrong
// signature through adapters (mismatch.go and addresses.go for direct calls, casts.go and tables.go for those through a pointer).

// onlyWarnings are the errors of clang that gcc 12 merely warns of.
var onlyWarnings = []string{
	"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int", "-Wno-error=int-conversion",
	"-Wno-error=incompatible-function-pointer-types", "-Wno-error=return-type",
}

// forOldC returns clang's arguments for a source, given the user's.
func forOldC(args []string, cxx bool) []string {
	if slices.Contains(args, "-fcommon") { // clang has no common symbols for WebAssembly
		args = append(slices.Clip(args), "-fno-common")
	}
	// Those flags would outlast a later -Werror.
	if cxx || slices.Contains(args, "-Werror") || slices.Contains(args, "-pedantic-errors") {
		return args
	}
	return slices.Concat(onlyWarnings, args)
}

func isC(language string) bool { return language == "c" || language == "cpp-output" }

// noteOldC adds to an object what the link must know of its source. text is that source, if it can be read again.
func (b *builder) noteOldC(object []byte, source item, flags []string, text []byte) []byte {
	o, err := readObject(object)
	if err != nil || !isC(source.language) {
		return object
	}
	w := wasm.Writer(object)
	if wantsCommon(flags) {
		w.Custom(commonSection, []byte{1})
	}
	if casts := b.findCasts(o, source, flags, text); casts != "" {
		w.Custom(castsSection, []byte(casts))
	}
	return w
}

// linkOldC links a module, and makes its mismatched calls work. A program without any stays as the linker wrote it.
func (b *builder) linkOldC(inputs []linkInput, anyCasts bool, link func(extra ...string) ([]byte, error)) ([]byte, error) {
	funcs, err := readUserFuncs(inputs)
	if err != nil {
		return nil, err
	}
	open := func(flags []string) (*patch, error) {
		module, err := link(flags...)
		if err != nil {
			return nil, err
		}
		return newPatch(module)
	}
	p, err := open(nil)
	if err != nil {
		return nil, err
	}
	miscalled := p.miscalled(funcs)
	var flags, addedExports, pointers []string
	for _, name := range miscalled {
		// Only an export keeps a function that has no proper call, and says where it is.
		if _, exported := exportedFunc(p.Module, name); !exported {
			flags, addedExports = append(flags, "--export-if-defined="+name), append(addedExports, name)
		}
		if funcs.pointers[name] != nil {
			pointers = append(pointers, name)
		}
	}
	if err := b.separateCalls(inputs, pointers); err != nil {
		return nil, err
	}
	spares := 0
	for relink := len(miscalled) > 0; ; relink = true {
		if relink {
			if p, err = open(flags); err != nil {
				return nil, err
			}
		}
		p.adaptDirectCalls(p.findStandIns(funcs))
		p.adaptIndirectCalls(funcs, anyCasts)
		p.dropExports(addedExports)
		p.dropSections(commonSection, castsSection)
		count := p.spareFuncsNeeded()
		if count == 0 {
			return p.finish()
		}
		spares += count
		object, err := b.spareFuncs(spares)
		if err != nil {
			return nil, err
		}
		flags = append(flags[:len(addedExports)], object)
	}
}

// spareFuncs returns the path of an object with so many empty functions, which the linker keeps.
func (b *builder) spareFuncs(count int) (string, error) {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, "__attribute__((used)) void __emterp_spare_%d(void) {}\n", i)
	}
	source, err := b.scratchFile("spare.c", text)
	if err != nil {
		return "", err
	}
	return b.compileRuntime(false, source)
}

// userFuncs is what the user's objects say of functions, by name.
type userFuncs struct {
	definitions map[string]int
	// pointers holds the signatures under which the objects take a function's address.
	pointers map[string][]wasm.FuncType
}

func readUserFuncs(inputs []linkInput) (*userFuncs, error) {
	u := &userFuncs{definitions: map[string]int{}, pointers: map[string][]wasm.FuncType{}}
	err := eachInputObject(inputs, func(o *objectFile) {
		for _, f := range o.functions() {
			if f.defined {
				u.definitions[f.name]++
			}
			if f.taken && !slices.ContainsFunc(u.pointers[f.name], f.signature.Equal) {
				u.pointers[f.name] = append(u.pointers[f.name], f.signature)
			}
		}
	})
	return u, err
}

func eachInputObject(inputs []linkInput, visit func(*objectFile)) error {
	for _, input := range inputs {
		if input.arg != "" {
			continue
		}
		if err := eachObject(input.data, visit); err != nil {
			return fmt.Errorf("%s: %w", input.name, err)
		}
	}
	return nil
}
