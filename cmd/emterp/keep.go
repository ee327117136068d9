package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"github.com/emterp/emterp/cmd/emterp/internal/userdata"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// keeper keeps what a program leaves behind in the user's data folder.
type keeper struct {
	program   string
	storage   *userdata.Storage // nil with --storage
	noStorage error             // why there is neither
	running   *emterp.Instance  // for watchOutput
	syncs     bool              // for a durable run, whose end is recorded next
}

// prepare gives a program of these inputs its storage, and has a debugger's guests keep their files.
func (k *keeper) prepare(c *emterp.Config, inputs []string) {
	k.program = inputs[0]
	c.OnGuestEnd = k.abandon
	if c.Storage != "" {
		return
	}
	storage, err := userdata.FindStorage(inputs)
	if err != nil {
		k.noStorage = err
		return
	}
	k.storage, c.Storage = storage, storage.Dir
}

// rememberInputs lets a snapshot that carries this program find its storage.
func (k *keeper) rememberInputs(p *emterp.Program, inputs []string) {
	if k.storage != nil && !isNotSource(inputs[0]) {
		_ = userdata.RememberInputs(p.Source(), inputs) // if the folder cannot be written, there is no storage either
	}
}

// warnIfUnstored tells of storage that will not last, if the program can use any.
func (k *keeper) warnIfUnstored(p *emterp.Program) {
	if k.noStorage != nil && p.Suspends("emterp", "transfer_wait") {
		say("warning: what the program stores lasts only for this run: %v, or give --storage", k.noStorage)
	}
}

// statusBrokenPipe is what a shell shows for a process that SIGPIPE ended.
const statusBrokenPipe = 128 + 13

// watchOutput ends the process as SIGPIPE would, as under "| head", but keeps the running guest's files first.
func (k *keeper) watchOutput(c *emterp.Config) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	warn := c.OnWarning
	c.OnWarning = func(err error) {
		if errors.Is(err, wasi.ErrBrokenOutput) {
			k.abandon(k.running)
			os.Exit(statusBrokenPipe)
		}
		warn(err)
	}
}

// finish follows a run that ended with outcome, and returns how the process ends.
func (k *keeper) finish(in *emterp.Instance, outcome error) error {
	stop, _ := errors.AsType[*statusError](outcome)
	if stop != nil && stop.status == statusSaved && stop.err != nil {
		return outcome // the snapshot has the files
	}
	if err := k.keepFiles(in); err != nil {
		if stop != nil && stop.status == 0 {
			return err
		}
		return alsoFailed(outcome, err)
	}
	return outcome
}

// abandon keeps what it can of a guest whose end decides no exit status.
func (k *keeper) abandon(in *emterp.Instance) {
	if err := k.keepFiles(in); err != nil {
		sayUnlessStuck("%v", err)
	}
	k.recordStorage()
}

// keepFiles copies out the files that the guest wrote in memory, and says where to.
func (k *keeper) keepFiles(in *emterp.Instance) error {
	kept, err := userdata.Keep(k.program, in.WrittenFiles())
	if k.syncs && kept.Dir != "" {
		err = errors.Join(err, atomicfile.SyncTree(kept.Dir))
	}
	switch {
	case kept.Files == 1:
		sayUnlessStuck("kept the file that the program wrote as %s", printable(filepath.Join(kept.Dir, kept.First)))
	case kept.Files > 1:
		sayUnlessStuck("kept the %d files that the program wrote in %s", kept.Files, kept.Dir)
	case kept.Dir != "" && err == nil:
		sayUnlessStuck("kept the folders that the program made in %s", kept.Dir)
	}
	if kept.Evicted > 0 {
		sayUnlessStuck("to make room, removed the files of the oldest runs there (%d)", kept.Evicted)
	}
	if err != nil {
		return fmt.Errorf("not all the files that the program wrote could be kept (give it a folder with --dir): %s", printable(err.Error()))
	}
	return nil
}

// recordStorage lets storage that this run began follow the program.
func (k *keeper) recordStorage() {
	if k.storage != nil {
		_ = k.storage.Record() // the next run at this place tries again
	}
}

// printable keeps a name that the guest chose from controlling the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
