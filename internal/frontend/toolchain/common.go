package toolchain

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// commonSection marks an object that was compiled with -fcommon.
const commonSection = "emterp.common"

func wantsCommon(flags []string) bool {
	for _, flag := range slices.Backward(flags) {
		if flag == "-fcommon" || flag == "-fno-common" {
			return flag == "-fcommon"
		}
	}
	return false
}

// variable holds the global definitions of one name.
type variable struct {
	commons []objectSymbol
	// isNeeded is set if one of those is outside an archive, and so surely linked.
	isNeeded bool
	// definer is the first object with a definition that is not common, preferably outside an archive.
	definer *objectFile
}

// mergeCommons makes each name that marked objects define without a value stand for one variable: the one
// with a value, or else the largest. It changes the objects in place, and returns the inputs to link.
func mergeCommons(inputs []linkInput) ([]linkInput, error) {
	if !slices.ContainsFunc(inputs, func(input linkInput) bool { return bytes.Contains(input.data, []byte(commonSection)) }) {
		return inputs, nil
	}
	variables := map[string]*variable{}
	if err := eachInputObject(inputs, func(o *objectFile) { addVariables(variables, o) }); err != nil {
		return nil, err
	}
	var members []*objectFile
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		v := variables[name]
		v.weaken()
		if v.isNeeded && v.definer != nil && v.definer.archived && !slices.Contains(members, v.definer) {
			members = append(members, v.definer)
		}
	}
	if slices.ContainsFunc(inputs, func(input linkInput) bool { return input.arg == "--whole-archive" }) {
		return inputs, nil
	}
	// A native linker takes a member from an archive for the value of a common variable. A weak one does not ask for that.
	var first []linkInput
	for _, member := range members {
		first = append(first, linkInput{name: "member.o", data: member.Source})
	}
	return append(first, inputs...), nil
}

func addVariables(variables map[string]*variable, o *objectFile) {
	marked := o.Custom(commonSection) != nil
	for _, s := range o.symbols {
		if s.kind != symbolData || s.flags&(flagUndefined|flagLocal|flagWeak) != 0 {
			continue
		}
		v := variables[s.name]
		if v == nil {
			v = new(variable)
			variables[s.name] = v
		}
		switch {
		case marked && int64(s.index) < int64(len(o.segments)) && strings.HasPrefix(o.segments[s.index], ".bss"):
			v.commons, v.isNeeded = append(v.commons, s), v.isNeeded || !o.archived
		case v.definer == nil || v.definer.archived && !o.archived:
			v.definer = o
		}
	}
}

// weaken lets the linker choose among the common definitions. It takes the first weak one, so where sizes differ the
// largest stays strong. Otherwise all give way, also to a definition in libc.
func (v *variable) weaken() {
	largest, differ := 0, false
	for i, s := range v.commons {
		differ = differ || s.size != v.commons[0].size
		if s.size > v.commons[largest].size {
			largest = i
		}
	}
	for i, s := range v.commons {
		if i != largest || !differ || v.definer != nil {
			*s.lowFlags |= flagWeak
		}
	}
}
