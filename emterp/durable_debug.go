package emterp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/state/jobdir"
)

// runOnAfterLog is how long a guest may compute past its last entry, to reach the call or the trap that came next.
const runOnAfterLog = time.Second

// DebugDurable opens the job in a folder of [Program.InstantiateDurable] under a debugger, at the end of its log. Its history
// begins at the job's last checkpoint. The guest never reaches the host, so it needs no mounts, and it traps
// with [ErrLogEnded] at the first import beyond the log. It cannot be saved, restarted or replaced.
func (p *Program) DebugDurable(ctx context.Context, dir string, config Config, options DebugOptions) (*Debugger, error) {
	state, err := jobdir.Read(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	ctx, pause := context.WithCancel(ctx)
	defer pause()
	config = Config{Imports: config.Imports, MaxMemory: config.MaxMemory, MaxFileBytes: config.MaxFileBytes, cutOff: true}
	opened := false
	open := func(interpreted *Program, _ io.Reader, config Config) (*Instance, error) {
		if opened {
			return nil, errors.New("a job's log has only one run: use reverse-continue to go to its start")
		}
		opened = true
		in, base, err := interpreted.replayFolder(dir, &state, config)
		if base != nil {
			_ = base.Close() // it was only read
		}
		if err != nil {
			return nil, err
		}
		in.log.onEnd = func() { time.AfterFunc(runOnAfterLog, pause) }
		if !in.Replaying() {
			in.log.onEnd()
		}
		return in, nil
	}
	d, err := p.debug(config, options, strings.NewReader(""), open)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	for {
		stop, err := d.Move(ctx, Continue, 0)
		if err != nil {
			return nil, errors.Join(err, d.Close())
		}
		if stop.Reason != StopMemoryError {
			return d, nil
		}
	}
}
