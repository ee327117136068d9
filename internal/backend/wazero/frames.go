package wazero

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// wazero's traps are of an internal type, and it gives their frames only as text.
var (
	traps = map[string]error{
		"unreachable": vm.ErrUnreachable, "out of bounds memory access": vm.ErrOutOfBounds,
		"invalid table access": errBadPointer, "indirect call type mismatch": vm.ErrSignatureMismatch,
		"integer divide by zero": vm.ErrDivideByZero, "integer overflow": vm.ErrIntegerOverflow,
		"invalid conversion to integer": vm.ErrInvalidConversion, "stack overflow": vm.ErrStackExhausted,
	}
	frameLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\t(?:\.\$(\d+)|\.(` + copyName + `)|` + rewrite.HostModule + `\.s(\d+))\(.*(?:\n\t\t0x([0-9a-f]+):)?`)
	})
)

// errBadPointer stands for two traps that wazero does not tell apart.
var errBadPointer error = badPointer{}

type badPointer struct{}

func (badPointer) Error() string { return "indirect call through a null pointer or outside the table" }

func (badPointer) Is(target error) bool {
	return target == vm.ErrNullElement || target == vm.ErrUndefinedElement //nolint:errorlint // this is Is
}

// trap describes the failure of a call of source function called, through a loop's copy unless that is nil.
func (in *instance) trap(err error, called uint32, through *loop) *backend.Trap {
	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	if known := traps[cause.Error()]; known != nil {
		cause = known
	}
	return &backend.Trap{Cause: cause, Frames: func() ([]backend.Frame, bool) {
		text := err.Error()
		lines := frameLine().FindAllStringSubmatch(text, -1)
		if len(lines) == 0 { // as when the stack is exhausted
			return []backend.Frame{{Func: called}}, false
		}
		return in.code.parseFrames(lines, through), strings.Contains(text, "omitted frames")
	}}
}

func (c *code) parseFrames(lines [][]string, through *loop) (frames []backend.Frame) {
	for _, line := range lines {
		isCopy := line[2] != ""
		index, _ := strconv.Atoi(line[1] + line[3])
		fn, isFrame := c.module.SourceOf(uint32(index))
		if isCopy {
			fn = through.fn
		} else if !isFrame {
			continue
		}
		frame := backend.Frame{Func: fn}
		switch at, err := strconv.ParseUint(line[4], 16, 32); {
		case err != nil || line[3] != "":
		case isCopy:
			frame.Offset = through.sourceOffset(uint32(at))
		default:
			frame.Offset = c.sourceOffset(fn, index, uint32(at))
		}
		frames = append(frames, frame)
	}
	return frames
}

// sourceOffset turns an offset in the code section into one in source function fn, which has this index there.
func (c *code) sourceOffset(fn uint32, index int, at uint32) uint32 {
	return c.module.Origins(fn).Source(c.main.position(index, at))
}

func (l *loop) sourceOffset(at uint32) uint32 { return l.origins.Source(l.position(-1, at)) }

// position turns an offset in the code section into one in a function, or in the last function if index is negative.
func (u *unit) position(index int, offset uint32) uint32 {
	m, err := u.decoded()
	if err != nil {
		return 0
	}
	if index < 0 {
		index = len(m.Funcs) - 1
	}
	return offset - m.Funcs[index].Offset
}

// listenerFor has wazero show the compiled frames at each service that may need them.
func (c *code) listenerFor(def api.FunctionDefinition) experimental.FunctionListener {
	index, _ := strconv.Atoi(def.ExportNames()[0][1:])
	if !c.needsFrames(index) {
		return nil
	}
	return experimental.FunctionListenerFunc(func(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, frames experimental.StackIterator) {
		ctx.(*instance).frames = frames // it stays valid while the service runs
	})
}

func (c *code) needsFrames(service int) bool {
	isProfiled := c.module.Plan.Metering == plan.Profiled
	switch c.module.Services[service].Kind {
	case rewrite.Stub:
		return true
	case rewrite.Import:
		return isProfiled || c.module.Plan.Imports[service].Suspends
	case rewrite.Poll, rewrite.PollHot:
		return isProfiled
	}
	return false
}

// shownFrames is how many frames wazero's iterator yields at most.
const shownFrames = 29

func (in *instance) AppendGuarded(fns []uint32, called uint32) []uint32 {
	p, frames := in.code.module.Plan, in.frames
	in.frames = nil
	count, outermost := 0, called
	for ; frames != nil && frames.Next(); count++ {
		def := frames.Function().Definition()
		if def.GoFunction() != nil || def.Name() == copyName {
			continue
		}
		fn, isFrame := in.code.module.SourceOf(def.Index())
		if !isFrame {
			continue
		}
		outermost = fn
		if p.Guarded[fn] {
			fns = append(fns, fn)
		}
	}
	if count >= shownFrames {
		fns = append(fns, p.GuardedBetween(called, outermost)...)
	}
	return fns
}

func (in *instance) Callers(through backend.Loop) backend.Callers {
	shown := in.frames
	var frames []backend.Frame
	count := 0
	return func(limit int) ([]backend.Frame, bool) {
		for ; shown.Next(); count++ { // it can be read only once
			if frame, isFrame := in.code.frameAt(shown, through); isFrame {
				frames = append(frames, frame)
			}
		}
		return frames[:min(len(frames), limit)], count >= shownFrames || len(frames) > limit
	}
}

func (c *code) frameAt(shown experimental.StackIterator, through backend.Loop) (frame backend.Frame, isFrame bool) {
	f := shown.Function()
	def, at := f.Definition(), uint32(f.SourceOffsetForPC(shown.ProgramCounter()))
	switch {
	case def.GoFunction() != nil:
		return frame, false
	case def.Name() == copyName:
		l := through.(*loop)
		if at != 0 {
			frame.Offset = l.sourceOffset(at)
		}
		frame.Func = l.fn
		return frame, true
	}
	frame.Func, isFrame = c.module.SourceOf(def.Index())
	if isFrame && at != 0 {
		frame.Offset = c.sourceOffset(frame.Func, int(def.Index()), at)
	}
	return frame, isFrame
}

// offsetsInTraps is the least DWARF that makes wazero put code offsets in a trap's stack trace: one
// unit and one line that cover every address. The source's own DWARF describes other offsets, and
// would take wazero tens of milliseconds a trap.
func offsetsInTraps() []wasm.Custom {
	const low, high = "\x01\x00\x00\x00", "\xff\xff\xff\x7f"
	sized := func(contents string) string { return string([]byte{byte(len(contents)), 0, 0, 0}) + contents }
	const (
		// compile_unit without children: low_pc and high_pc as addresses, stmt_list as an offset.
		abbreviations = "\x01\x11\x00" + "\x11\x01\x12\x01\x10\x17\x00\x00" + "\x00"
		version4      = "\x04\x00"
		unit          = version4 + "\x00\x00\x00\x00\x04" + "\x01" + low + high + "\x00\x00\x00\x00"
		// No standard opcodes but copy, no folders, and one file.
		lineHeader  = "\x01\x01\x01\x00\x01\x02\x00" + "\x00" + "-\x00\x00\x00\x00" + "\x00"
		setAddress  = "\x00\x05\x02"
		lineProgram = setAddress + low + "\x01" + setAddress + high + "\x00\x01\x01"
	)
	return []wasm.Custom{
		{Name: ".debug_abbrev", Data: []byte(abbreviations)},
		{Name: ".debug_info", Data: []byte(sized(unit))},
		{Name: ".debug_line", Data: []byte(sized(version4 + sized(lineHeader) + lineProgram))},
	}
}
