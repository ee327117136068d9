package toolchain

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// RedZonesFlag leaves unused bytes around variables, so that the memory checker sees their overruns. It needs -g and -O0.
const RedZonesFlag = "-femterp-redzones"

const (
	// redZone has debuginfo.RedZone bytes.
	redZone = "[32 x i8]"
	// guardedMark gives a variable an alignment of one byte in DWARF, by which the checker knows that it has red zones.
	guardedMark = ", align: 8)"
)

var (
	irLocal = `%(?:[-\w$.]+|"[^"]*")`
	// A variable-length array has a count between its type and its alignment.
	allocaLine  = regexp.MustCompile(`^  (` + irLocal + `) = alloca (?:[^,]|, [^ia])*, align \d+$`)
	declareLine = regexp.MustCompile(`dbg[._]declare\(.*?(` + irLocal + `), (?:metadata )?(!\d+), (?:metadata )?!DIExpression\(\)`)
	// In a load or a store, the address is the last name.
	accessLine = regexp.MustCompile(`^  (?:store|` + irLocal + ` = load) .*?(` + irLocal + `), align \d+`)
	localName  = regexp.MustCompile(irLocal)
	globalLine = regexp.MustCompile(`^@[^=]+= (?:internal |dso_local |hidden )*(global|constant) (?:\[|<\{).*, (align \d+, !dbg (!\d+))$`)
	variableOf = regexp.MustCompile(`(?m)^(!\d+) = !DIGlobalVariableExpression\(var: (!\d+)`)
)

// redZones edits the text of LLVM IR, whose variables the unoptimising back end lays out in order.
type redZones struct {
	lines     []string
	variables map[string]string // of the debug expressions of globals
	guarded   map[string]bool   // by the name of their debug information
}

// withRedZones guards static arrays, and the local variables whose address is used.
func withRedZones(ir string) string {
	z := redZones{lines: strings.Split(ir, "\n"), variables: map[string]string{}, guarded: map[string]bool{}}
	for _, match := range variableOf.FindAllStringSubmatch(ir, -1) {
		z.variables[match[1]] = match[2]
	}
	for i, line := range z.lines {
		name, _, _ := strings.Cut(line, " ")
		switch {
		case name == "define":
			z.guardLocals(i, i+max(slices.Index(z.lines[i:], "}"), 0))
		case strings.HasPrefix(name, "@"):
			z.guardGlobal(i)
		case z.guarded[name] && !strings.Contains(line, ", align: "):
			z.lines[i] = strings.TrimSuffix(line, ")") + guardedMark
		}
	}
	if !strings.Contains(ir, "\ndeclare void @llvm.assume(") {
		z.lines = append(z.lines, "declare void @llvm.assume(i1)")
	}
	return strings.Join(z.lines, "\n")
}

// guardGlobal puts an array and its red zones in a section of their own, which the linker keeps whole.
func (z *redZones) guardGlobal(i int) {
	line := z.lines[i]
	match := globalLine.FindStringSubmatch(line)
	if match == nil || strings.Contains(line, `, section "`) || strings.Contains(line, ", comdat") {
		return
	}
	kind := ".data"
	if match[1] == "constant" {
		kind = ".rodata"
	} else if strings.HasSuffix(line, " zeroinitializer, "+match[2]) {
		kind = ".bss"
	}
	section := fmt.Sprintf(`section "%s.guarded.%d", `, kind, i)
	zone := func(side string) string {
		return fmt.Sprintf("@.red.%s.%d = internal %s %s zeroinitializer, %salign 1", side, i, match[1], redZone, section)
	}
	z.lines[i] = zone("before") + "\n" + strings.TrimSuffix(line, match[2]) + section + match[2] + "\n" + zone("after")
	z.guarded[z.variables[match[3]]] = true
}

func (z *redZones) guardLocals(start, end int) {
	allocas, declared, addressed := map[string]int{}, map[string]string{}, map[string]bool{}
	inEntry := true
	for i := start + 1; i < end; i++ {
		line := z.lines[i]
		if match := allocaLine.FindStringSubmatch(line); match != nil && inEntry {
			allocas[match[1]] = i
			continue
		}
		if match := declareLine.FindStringSubmatch(line); match != nil {
			declared[match[1]] = match[2]
			continue
		}
		inEntry = inEntry && line != ""
		if at := accessLine.FindStringSubmatchIndex(line); at != nil {
			line = line[:at[2]]
		}
		for _, name := range localName.FindAllString(line, -1) {
			addressed[name] = true
		}
	}
	for name, i := range allocas {
		if addressed[name] && declared[name] != "" {
			z.lines[i] = localZone("before", i) + "\n" + z.lines[i] + "\n" + localZone("after", i)
			z.guarded[declared[name]] = true
		}
	}
}

// localZone has a use that makes no code, since a function that handles exceptions loses its unused variables.
func localZone(side string, i int) string {
	return fmt.Sprintf("  %[1]s = alloca %[2]s, align 1\n  call void @llvm.assume(i1 true) [ \"nonnull\"(%[2]s* %[1]s) ]", fmt.Sprintf("%%.red.%s.%d", side, i), redZone)
}

func wantsRedZones(source item, flags []string) bool {
	return slices.Contains(flags, RedZonesFlag) && isUnoptimised(flags) && (isCXX(source.language) || source.language == "c")
}

// firstStage has the compiler make an object, or else what guardVariables takes.
func firstStage(guarded bool) []string {
	if guarded {
		return []string{"-S", "-emit-llvm"}
	}
	return []string{"-c"}
}

// guardVariables replaces a file of LLVM IR by its object, with red zones.
func (b *builder) guardVariables(cxx bool, path string, flags []string) error {
	ir, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	forBackEnd := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !patterns{"-m[a-km-z]*", "-g*", "-f*-sections"}.match(flag) })
	cmd, _, err := b.compiler(cxx, forBackEnd, []string{"-w", "-O0", "-x", "ir", "-c", "-", "-o", path})
	if err != nil {
		return err
	}
	cmd.Stdin = strings.NewReader(withRedZones(string(ir)))
	return b.run("adding red zones", cmd)
}
