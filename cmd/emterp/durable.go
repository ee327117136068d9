package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/state/jobdir"
)

// notDurable are the run flags that cannot go with --durable, each with the reason.
var notDurable = [][2]string{
	{"snapshot", "the job's folder takes its place"},
	{"snapshot-every", "a job takes its own checkpoints"},
	{"stop-after", "a recovery passes the same suspensions again"},
	{"fuel", "a recovery spends fuel on work that was done before"},
	{"no-interrupt", "checkpoints need the checks that it leaves out"},
	{"check", "use emterp step --from on the job's folder"},
}

func (r *runFlags) checkDurable(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("durable") {
		return nil
	}
	if r.durable == "" {
		return usageError("--durable needs the name of a folder")
	}
	for _, flag := range notDurable {
		if cmd.Flags().Changed(flag[0]) {
			return usageError("--%s cannot go with --durable: %s", flag[0], flag[1])
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// baseOfJob returns the snapshot that may carry the program of the job in a folder.
func baseOfJob(dir string) (string, error) {
	state, err := jobdir.Read(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s is not the folder of a job: it has no journal", dir)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", dir, err)
	}
	base, _ := state.Snapshots(dir)
	return base, nil
}

func (r *runFlags) startDurable(p *emterp.Program, config emterp.Config) (*emterp.Instance, error) {
	in, err := p.InstantiateDurable(r.durable, config)
	if ended, ok := errors.AsType[*emterp.EndedError](err); ok {
		// A loop that retries until the job succeeds must end, though it has missed the first exit.
		say("%v", err)
		return nil, &statusError{status: int(ended.Code)}
	}
	return in, err
}
