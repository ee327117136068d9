package debugger

// nesting orders calls as the source sees them: by level, and then by the calls inlined in that frame.
type nesting int64

const maxInlining = 1 << 10

func nestingOf(level, inlining int) nesting { return nesting(level*maxInlining + inlining) }

func (n nesting) level() int { return int(n / maxInlining) }

func (d *Debugger) depthOf(at *place) nesting {
	return nestingOf(at.level, d.info.Inlining(at.fn, at.offset))
}

// lines follows which line each frame is on. A frame arrives at a line when it begins a statement of
// another line than its last. That depends on the run alone, so stepping back retraces stepping forwards.
type lines struct {
	d    *Debugger
	last map[int]uint32 // by level
}

// unknownLine is the last line of a frame that was not followed. Its next statement is no arrival.
const unknownLine = ^uint32(0)

// newLines starts from the stack as it is. Unless the guest has stopped here, it may be about to arrive there.
func (d *Debugger) newLines(stoppedHere bool) *lines {
	l := &lines{d, map[int]uint32{}}
	d.in.ViewThread(d.followed) // until the guest runs
	for depth, level := d.in.Depth(), d.level(); depth > 0; depth, level = depth-1, level-1 {
		f := d.in.FrameAt(depth)
		s, _ := d.siteOf(f)
		_, line := d.info.Line(s.offset)
		switch l.last[level] = uint32(line); {
		case !d.info.Own(f.Func) || s.offset < d.info.Func(f.Func).Body:
			l.last[level] = 0
		case !stoppedHere && !f.Calling && (d.info.Row(s.offset).Line == 0 || d.code.mark(s)&markStatement != 0):
			l.last[level] = unknownLine
		}
	}
	return l
}

// arrives must see every stop at markFine in the frames that it is asked about.
func (l *lines) arrives(at *place) bool {
	if at.mark&markEntry != 0 {
		l.last[at.level] = 0
	}
	if at.mark&markStatement == 0 {
		return false
	}
	line, last := l.d.info.Row(at.offset).Line, l.last[at.level]
	l.last[at.level] = line
	return line != last && last != unknownLine && !l.d.passesOver(at)
}
