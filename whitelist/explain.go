package whitelist

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// tracedCallees lists by function the callees that the traces saw beneath it at a suspension.
func (a *Analysis) tracedCallees() [][]uint32 {
	callees := make([][]uint32, len(a.modes))
	for _, t := range a.traces {
		t.calls(func(caller, callee uint32) { callees[caller] = append(callees[caller], callee) })
	}
	for fn := range callees {
		slices.Sort(callees[fn])
		callees[fn] = slices.Compact(callees[fn])
	}
	return callees
}

func (a *Analysis) isDirect(caller, callee uint32) bool {
	_, direct := slices.BinarySearch(a.s.g.Callees[caller], callee)
	return direct
}

// callee names the far end of a call, and marks a call that is not direct.
func (a *Analysis) callee(caller, callee uint32) string {
	switch {
	case a.isDirect(caller, callee):
		return a.label(callee)
	case a.s.m.Funcs[caller].Import != nil:
		return a.label(callee) + " (callback)"
	}
	return a.label(callee) + " (indirect)"
}

// reason says in a few words why fn belongs in the list.
func (a *Analysis) reason(fn uint32, tracedCallees [][]uint32) (text string) {
	switch {
	case a.seen[fn] > 0:
		text = fmt.Sprintf("at %d of %s", a.seen[fn], countOf(a.suspensions, "suspension"))
		var names []string
		for _, callee := range tracedCallees[fn] {
			names = append(names, a.callee(fn, callee))
		}
		if names != nil {
			text += "; calls " + abridge(names, ", ")
		}
	case a.s.maySuspend[fn]:
		text = "calls " + a.callee(fn, a.next[fn])
	case a.s.callsSetjmp[fn]:
		text = "calls setjmp"
	default:
		text = "was asked for, but cannot suspend"
	}
	if a.share[fn] >= hotShare {
		text += fmt.Sprintf("; %.1f%% of the work", 100*a.share[fn])
	}
	if label := a.label(fn); label != a.name(fn) {
		text = label + ": " + text
	}
	return text
}

func countOf(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Why says of each function that name selects whether it is listed, and shows how it can suspend or why it cannot.
func (a *Analysis) Why(name string) (string, error) {
	fns, err := a.find(name)
	if err != nil {
		return "", err
	}
	var answers []string
	for _, fn := range fns {
		answers = append(answers, a.why(fn))
	}
	return strings.Join(answers, "\n"), nil
}

func (a *Analysis) find(name string) ([]uint32, error) {
	s, e := a.s.symbols(), itemEntry(name)
	if e.text == "" {
		return nil, errors.New("the function's name is empty")
	}
	fns := s.match(&List{[]entry{e}})[0].fns
	if fns == nil {
		return nil, errors.New(s.whyUnmatched(e))
	}
	return fns, nil
}

func (a *Analysis) why(fn uint32) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s is %s.\n", a.name(fn), a.standing(fn))
	var confirmed int64
	if a.s.maySuspend[fn] {
		chain := []uint32{fn}
		for at := fn; a.s.m.Funcs[at].Import == nil; at = a.next[at] {
			chain = append(chain, a.next[at])
		}
		a.printChain(&out, "The shortest call chain to a suspension:", chain)
		for _, t := range a.traces {
			confirmed += t.confirms(chain)
		}
		switch {
		case len(a.traces) == 0:
			out.WriteString("No trace was given to confirm it.\n")
		case confirmed > 0:
			fmt.Fprintf(&out, "A trace confirms it, at %s.\n", countOf(confirmed, "suspension"))
		default:
			out.WriteString("No trace confirms it.\n")
		}
	}
	var traced []uint32
	for _, t := range a.traces {
		if chain := t.shortestChain(fn); chain != nil && (traced == nil || len(chain) < len(traced)) {
			traced = chain
		}
	}
	if confirmed == 0 && traced != nil {
		a.printChain(&out, "The shortest that a trace saw:", traced)
	}
	return out.String()
}

func (a *Analysis) printChain(out *strings.Builder, title string, chain []uint32) {
	fmt.Fprintf(out, "%s\n     %s\n", title, a.label(chain[0]))
	for i, callee := range chain[1:] {
		fmt.Fprintf(out, "  -> %s\n", a.callee(chain[i], callee))
	}
}

// standing completes "NAME is ...".
func (a *Analysis) standing(fn uint32) string {
	s, listed := a.s, "listed as "+max(a.modes[fn], Bytecode).String()
	switch {
	case s.callsSetjmp[fn]:
		return listed + ": it calls setjmp"
	case a.modes[fn] != Native && (s.maySuspend[fn] || a.seen[fn] > 0):
		return listed
	case a.modes[fn] != Native:
		return listed + ", but needlessly: " + a.whyNoChain(fn)
	case s.blacklisted[fn]:
		return "not listed: it is blacklisted"
	case s.maySuspend[fn] && len(a.traces) > 0:
		return "not listed: it could suspend, but no trace saw that"
	case s.maySuspend[fn]:
		return "not listed: it could suspend, but the whitelist leaves it out"
	}
	return "not listed: " + a.whyNoChain(fn)
}

func (a *Analysis) whyNoChain(fn uint32) string {
	s := a.s
	reached := s.g.ReachableFrom(func(other uint32) bool { return other == fn }, nil)
	var imports []string
	for other := range uint32(s.m.ImportedFuncs()) {
		if reached[other] && s.suspends(other) {
			return "every call chain to a suspension passes a blacklisted function"
		} else if reached[other] {
			imports = append(imports, a.name(other))
		}
	}
	if imports == nil {
		return "no call chain leads from it to an import"
	}
	return "the imports that it can reach do not suspend (" + abridge(imports, ", ") + ")"
}
