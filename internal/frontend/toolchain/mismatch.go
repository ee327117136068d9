package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// A direct call of the wrong signature leads to a stand-in. The linker's traps, and has stubPrefix before the callee's name.
// The compiler makes one where the calls in a single file disagree. That traps too, or drops arguments that the callee needs.
const stubPrefix = "signature_mismatch:"

var (
	wrapperName = regexp.MustCompile(`^\.L([\w$]+)_bitcast(?:_invalid)?(?:\.\d+)?$`)
	// mismatchWarning is what the linker says of a C function that gets a stub.
	mismatchWarning = regexp.MustCompile(`(?m)^.*: warning: function signature mismatch: [\w$]+\r?\n(>>> .*\n)*(\r?\n)?`)
)

// trapsInPlaceOf returns the name of the function that a trapping stand-in is for.
func trapsInPlaceOf(standIn string, funcs *userFuncs) (name string, found bool) {
	if name, found := strings.CutPrefix(strings.TrimPrefix(standIn, weakStubPrefix), stubPrefix); found {
		name, _, _ = strings.Cut(name, signatureMark)
		return name, true
	}
	if !strings.Contains(standIn, "_bitcast_invalid") {
		return "", false
	}
	parts := wrapperName.FindStringSubmatch(standIn)
	if parts == nil || funcs.definitions[parts[1]] > 1 { // it may be for any of the static functions of that name
		return "", false
	}
	return parts[1], true
}

// miscalled returns the names that trapping stand-ins are for.
func (p *patch) miscalled(funcs *userFuncs) (names []string) {
	for _, f := range p.Funcs {
		if name, isStandIn := trapsInPlaceOf(f.Name, funcs); isStandIn && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// findStandIns maps each stand-in to the function that it is for.
func (p *patch) findStandIns(funcs *userFuncs) map[uint32]uint32 {
	callees := map[uint32]uint32{}
	for fn, f := range p.Funcs {
		name, isStandIn := trapsInPlaceOf(f.Name, funcs)
		if !isStandIn {
			continue
		}
		if callee, exported := exportedFunc(p.Module, name); exported && callee != uint32(fn) {
			callees[uint32(fn)] = callee
		} else if static := slices.IndexFunc(p.Funcs, func(f wasm.Func) bool { return f.Name == name }); static >= 0 {
			callees[uint32(fn)] = uint32(static)
		}
	}
	for fn, f := range p.Funcs {
		if !strings.Contains(f.Name, "_bitcast") || !wrapperName.MatchString(f.Name) {
			continue
		}
		p.eachCall(uint32(fn), func(site *callSite) {
			if callee, isStandIn := callees[site.Index]; isStandIn && site.isDirect() {
				callees[uint32(fn)] = callee
			}
		})
	}
	return callees
}

// adaptDirectCalls leads the calls of stand-ins to the real functions.
func (p *patch) adaptDirectCalls(callees map[uint32]uint32) {
	if len(callees) == 0 {
		return
	}
	var refused []wasm.Const // what the trappers' table holds
	for fn := range p.linked {
		if _, isStandIn := callees[fn]; isStandIn {
			continue
		}
		p.eachCall(fn, func(site *callSite) {
			callee, isStandIn := callees[site.Index]
			if !isStandIn || !site.isDirect() {
				return
			}
			switch calledAs := p.Funcs[site.Index].Type; {
			case p.FuncType(callee).Equal(p.Types[calledAs]):
				p.redirect(site, callee)
			case isAdaptable(*p.FuncType(callee), p.Types[calledAs], site.usesResult):
				p.redirect(site, p.adapter(callee, calledAs))
			default:
				p.redirect(site, p.trapper(callee, calledAs, func() (table, slot uint32) {
					refused = append(refused, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(callee)})
					return uint32(len(p.Tables)), uint32(len(refused) - 1)
				}))
			}
		})
	}
	if len(refused) > 0 {
		p.addTable(wasm.ZeroOf(wasm.I32), refused)
	}
}
