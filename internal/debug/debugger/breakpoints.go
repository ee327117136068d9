package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/wasm"
)

// Breakpoint is a breakpoint or a watchpoint.
type Breakpoint struct {
	ID int
	// Location is what was asked for: a place or, if Watch is set, an expression.
	Location, Condition string
	Watch               bool
	// Func, File and Line say where it is. Moved says that the line asked for has no code.
	Func, File string
	Line       int
	Moved      bool
	// Hits counts the times that it has stopped the guest.
	Hits int
}

type breakpoint struct {
	Breakpoint
	sites     []site
	watch     *watch
	condition *debuginfo.Expr
	failure   error // of the condition, when it was last evaluated
}

// Place is a line, or a function without lines.
type Place struct {
	Func, File string
	Line       int
}

var lineLocation = regexp.MustCompile(`^(?:(.+?)\s*:\s*)?(\d+)$`)

// resolve finds the instructions of a location, and the line that was asked for, if any.
func (d *Debugger) resolve(location string) (sites []site, asked int, err error) {
	location = strings.TrimSpace(location)
	if location == AnyThrow {
		sites, err = d.throwSites()
		return sites, 0, err
	}
	if text, isOffset := strings.CutPrefix(location, "*"); isOffset {
		offset, _ := strconv.ParseUint(text, 0, 32)
		if s, ok := d.siteAt(offset); ok {
			return []site{s}, 0, nil
		}
		return nil, 0, fmt.Errorf("there is no instruction at %s", text)
	}
	if match := lineLocation.FindStringSubmatch(location); match != nil {
		line, _ := strconv.ParseUint(match[2], 10, 31) // the largest line, if it is out of range
		sites, err = d.lineSites(match[1], uint32(line))
		return sites, int(line), err
	}
	name, file := location, (*debuginfo.File)(nil)
	if i := strings.LastIndexByte(location, ':'); i > 0 && location[i-1] != ':' {
		if file, err = d.info.FindFile(location[:i]); err != nil {
			return nil, 0, err
		}
		name = location[i+1:]
	}
	add := func(s site, ok bool) {
		if ok && (file == nil || d.info.Row(s.offset).File == file) {
			sites = append(sites, s)
		}
	}
	for _, fn := range d.info.FindFunc(name) {
		add(d.code.start(fn))
	}
	for fn, offset := range d.info.InlinedCalls(name) {
		add(d.code.next(site{fn, offset}, markCosts))
	}
	switch {
	case sites != nil:
	case file == nil && len(d.info.FindFunc(name)) > 0:
		err = fmt.Errorf("%s has no instruction to stop at: break where it is called, or build with -O0", name)
	default:
		err = fmt.Errorf("no function is named %q", location)
	}
	return sites, 0, err
}

// AnyThrow is the location of every instruction that throws an exception.
const AnyThrow = "*throw"

func (d *Debugger) throwSites() (sites []site, err error) {
	if m := d.code.module; m.Lowering != nil {
		for _, offset := range m.Lowering.Throws {
			if s, ok := d.siteAt(m.Lowering.FromSites.Move(uint64(offset))); ok {
				sites = append(sites, s)
			}
		}
	}
	if sites == nil {
		err = errors.New("the program has no code that throws")
	}
	return sites, err
}

func (d *Debugger) siteAt(offset uint64) (site, bool) {
	fn, found := d.code.module.FuncAt(offset)
	if !found {
		return site{}, false
	}
	return d.code.next(site{fn, uint32(offset)}, markCosts)
}

// lineSites finds the first statement of a line in each block that has one, or else of the next line with code.
func (d *Debugger) lineSites(name string, line uint32) (sites []site, err error) {
	if name == "" {
		name = d.DefaultPlace().File
	}
	file, err := d.info.FindFile(name)
	if err != nil {
		return nil, err
	}
	for next := d.info.NextLine(file, line); next != 0; next = d.info.NextLine(file, next+1) {
		for fn := uint32(d.code.module.ImportedFuncs()); int(fn) < len(d.code.module.Funcs); fn++ {
			sites = append(sites, d.statements(fn, file, next)...)
		}
		if sites != nil {
			return sites, nil
		}
	}
	return nil, fmt.Errorf("%s has no code at or after line %d", name, line)
}

func (d *Debugger) statements(fn uint32, file *debuginfo.File, line uint32) (sites []site) {
	f := d.info.Func(fn)
	if f == nil {
		return nil
	}
	for _, row := range d.info.Rows(fn) {
		if row.File != file || row.Line != line || !row.Statement {
			continue
		}
		s, ok := d.code.next(site{fn, max(row.Offset, f.Body)}, markCosts)
		if row.Offset < f.Body {
			s, ok = d.code.start(fn)
		} else if d.info.Row(s.offset).Line != line {
			continue
		}
		// A loop's line has its first part in one block and the rest in inner ones, and should stop once.
		if ok && (sites == nil || d.info.Inlining(fn, s.offset) > 0 && !d.info.SameBlock(fn, s.offset, sites[len(sites)-1].offset)) {
			sites = append(sites, s)
		}
	}
	return sites
}

func (d *Debugger) placeOf(s site) Place {
	scope := d.info.Scopes(s.fn, s.offset)[0]
	return Place{scope.Name, scope.File, scope.Line}
}

// Find returns the place that Break would choose for a location.
func (d *Debugger) Find(location string) (Place, error) {
	sites, _, err := d.resolve(location)
	if err != nil {
		return Place{}, err
	}
	return d.placeOf(sites[0]), nil
}

// DefaultPlace returns the innermost place in the program's own code, or else the start of main.
func (d *Debugger) DefaultPlace() Place {
	for f := range d.frames {
		if f.Own {
			return f.Place
		}
	}
	if s, ok := d.mainSite(); ok {
		return d.placeOf(s)
	}
	return Place{}
}

func (d *Debugger) mainSite() (site, bool) {
	if fn, ok := d.info.Main(); ok {
		return d.code.start(fn)
	}
	return site{}, false
}

// Break stops the guest at a location whenever condition, unless it is empty, holds. A location is
// FUNCTION, FILE:FUNCTION, FILE:LINE, a LINE of DefaultPlace's file, *OFFSET in the code section, or AnyThrow.
func (d *Debugger) Break(location, condition string) (Breakpoint, error) {
	sites, asked, err := d.resolve(location)
	if err != nil {
		return Breakpoint{}, err
	}
	at := d.placeOf(sites[0])
	b := &breakpoint{sites: sites, Breakpoint: Breakpoint{
		Location: location, Func: at.Func, File: at.File, Line: at.Line, Moved: asked != 0 && asked != at.Line,
	}}
	// The names are checked against a frame of zeros.
	env := d.env(nil)
	env.Scope, env.Slots = &d.info.Scopes(sites[0].fn, sites[0].offset)[0], make([]uint64, wasm.Slots(d.code.module.LocalTypes(sites[0].fn)))
	if err := b.setCondition(env, condition); err != nil {
		return Breakpoint{}, err
	}
	return d.add(b), nil
}

func (b *breakpoint) setCondition(env *debuginfo.Env, text string) (err error) {
	if b.Condition = strings.TrimSpace(text); b.Condition == "" {
		return nil
	}
	if b.condition, err = env.Parse(text); err != nil {
		return err
	}
	return env.CheckNames(b.condition)
}

func (d *Debugger) add(b *breakpoint) Breakpoint {
	d.lastID++
	b.ID, d.breakpoints = d.lastID, append(d.breakpoints, b)
	d.flagWatched()
	return b.Breakpoint
}

// Delete removes a breakpoint or a watchpoint.
func (d *Debugger) Delete(id int) error {
	i := slices.IndexFunc(d.breakpoints, func(b *breakpoint) bool { return b.ID == id })
	if i < 0 {
		return fmt.Errorf("there is no breakpoint %d", id)
	}
	d.breakpoints = slices.Delete(d.breakpoints, i, i+1)
	d.flagWatched()
	return nil
}

// Breakpoints returns the breakpoints and watchpoints, oldest first.
func (d *Debugger) Breakpoints() []Breakpoint {
	list := make([]Breakpoint, len(d.breakpoints))
	for i, b := range d.breakpoints {
		list[i] = b.Breakpoint
	}
	return list
}

// breakSites returns the stops that breakpoints and watchpoints want.
func (d *Debugger) breakSites() (sites []site) {
	for _, b := range d.breakpoints {
		if sites = append(sites, b.sites...); b.Watch {
			sites = append(sites, b.watch.following...)
		}
	}
	return sites
}

// breakpointAt returns the first breakpoint that stops the guest where it is.
func (d *Debugger) breakpointAt(s site) *breakpoint {
	for _, b := range d.breakpoints {
		if slices.Contains(b.sites, s) && d.holds(b) {
			return b
		}
	}
	return nil
}

// holds evaluates a condition. One that fails stops the guest, so that the user learns of it.
func (d *Debugger) holds(b *breakpoint) bool {
	if b.condition == nil {
		return true
	}
	depth := d.in.Depth()
	if b.Watch {
		depth = cmp.Or(b.watch.depth, depth)
	}
	var holds bool
	holds, b.failure = d.env(&d.framesAt(min(depth, d.in.Depth()))[0]).Holds(b.condition)
	return holds || b.failure != nil
}

func (d *Debugger) hit(b *breakpoint) Stop {
	b.Hits++
	stop := Stop{Reason: Breakpointed, Breakpoint: b.Breakpoint}
	if b.Watch {
		stop.Reason = Watched
	}
	if d.holds(b); b.failure != nil {
		stop.Err = fmt.Errorf("the condition %s cannot be evaluated: %w", b.Condition, b.failure)
	}
	return stop
}
