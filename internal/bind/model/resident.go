package model

import (
	"debug/dwarf"
	"slices"
)

// Some structs live in the program. Their addresses matter, so their pointers cross as they are.

// residence says who makes such a struct.
type residence int

const (
	madeByProgram residence = iota + 1
	madeByHost
)

func (r *reader) residenceOf(record bare) residence {
	switch name := record.named(); {
	case !isRecord(record.entry):
		return 0
	case record.isIncomplete:
		return madeByProgram
	case r.hints.match(r.hints.Address, name.Qualified()) || slices.ContainsFunc(record.aliases, func(a entry) bool { return r.hints.match(r.hints.Address, a.Qualified()) }):
		return madeByHost
	default:
		return r.residents[name.Qualified()]
	}
}

// noteResidents finds the structs that a function hands out by pointer, and those in which it may keep memory of its own.
func (r *reader) noteResidents(function entry, isImport bool) {
	note := func(pointer bare, how residence) {
		if target := pointer.target(); pointer.Tag() == dwarf.TagPointerType && !target.isConst && isRecord(target.entry) && r.residents[target.named().Qualified()] != madeByProgram {
			r.residents[target.named().Qualified()] = how
		}
	}
	if function.Tag() != dwarf.TagSubprogram {
		return
	}
	note(strip(function.Type()), madeByProgram)
	takesArray := slices.ContainsFunc(r.paramNames[identity(function)], func(name string) bool { return hasWord(name, countWords) })
	for _, p := range parameters(function) {
		outer := strip(p.Type())
		if (outer.Tag() == dwarf.TagPointerType || outer.Tag() == dwarf.TagReferenceType) && !outer.target().isConst {
			note(outer.target(), madeByProgram)
		}
		if !isImport && !takesArray && r.holdsBuffer(outer.target(), 0) {
			note(outer, madeByHost)
		}
	}
}

// holdsBuffer reports whether a struct has a pointer through which the program may write, or which it may free.
func (r *reader) holdsBuffer(record bare, depth int) bool {
	if !isRecord(record.entry) || record.standardName() != "" || depth > 2 {
		return false
	}
	return slices.ContainsFunc(dataMembers(record.entry), func(m entry) bool {
		member := strip(m.Type())
		if target := member.target(); member.Tag() == dwarf.TagPointerType {
			return !target.isConst && r.classOf(target) == nil && !target.isVoid() && target.Tag() != dwarf.TagSubroutineType
		}
		return r.holdsBuffer(member, depth+1)
	})
}
