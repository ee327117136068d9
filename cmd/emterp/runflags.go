package main

import (
	"math"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/wasi"
)

// runFlags are the flags of every command that runs a PROGRAM.
type runFlags struct {
	compileFlags
	keeper                     keeper
	screen                     screenFlags
	inherit                    inheritFlags
	base                       emterp.Config // what the flags set as they are
	dirs, bundles              []string
	maxMemory, trace, snapshot string
	profile                    string
	durable                    string // only run has this flag
	timeout, snapshotEvery     time.Duration
	stats, checkMemory         bool
}

func (r *runFlags) register(cmd *cobra.Command) {
	flags, c := cmd.Flags(), &r.base
	flags.SetInterspersed(false)
	r.compileFlags.register(flags)
	r.screen.register(flags)
	r.inherit.register(flags)
	flags.StringVar(&r.backend, "backend", string(emterp.Auto), "compile with `NAME`: wazero, llvm, or auto to start at once and move to the fastest")
	completeFrom(cmd, "backend", "auto", "wazero", "llvm")
	flags.StringVar(&r.precompiled, "precompiled", "", "run the machine code in a `FILE` made by emterp precompile, which you must trust")
	flags.StringArrayVar(&r.dirs, "dir", nil, "mount a host folder (`HOST[:GUEST][:ro]`)")
	flags.BoolVar(&c.AcceptChangedFiles, "accept-changed-files", false, "go on from a snapshot though folders, files or input are not as they were")
	flags.StringArrayVar(&c.Env, "env", nil, "set an environment variable (`K=V`; K alone passes on the host's)")
	flags.StringArrayVar(&r.bundles, "bundle", nil, "add the files in a `FILE` made by emterp pack")
	flags.StringArrayVar(&c.LazyFiles, "lazy-file", nil, "add a file that is fetched as it is read, from a path or URL (`SRC@DST`)")
	flags.StringArrayVar(&c.AllowNet, "allow-net", nil, "let the guest download from, or connect to, `HOST[:PORT]`")
	flags.StringArrayVar(&c.Listen, "listen", nil, "let the guest listen on `[HOST:]PORT`, on loopback unless HOST is given")
	flags.StringVar(&c.Cwd, "cwd", "", "start the guest in `DIR`, a path in its own tree")
	flags.StringVar(&c.BaseURL, "base-url", "", "resolve the guest's relative URLs against `URL`")
	flags.StringVar(&c.Storage, "storage", "", "keep emscripten_idb data and SDL's preferences in `DIR` (default: in your data folder)")
	flags.BoolVar(&c.VirtualTime, "virtual-time", false, "make sleeps advance a fake clock instead of waiting")
	flags.Uint64Var(&c.ScheduleSeed, "schedule-seed", 0, "switch threads at other places, the same for each `N`")
	flags.BoolVar(&c.Strict, "strict", false, "fail at a suspension under a function that the list lacks")
	flags.BoolVar(&c.NoInterrupt, "no-interrupt", false, "leave the checks for Ctrl-C and timeouts out of compiled code")
	flags.DurationVar(&r.timeout, "timeout", 0, "stop after `DURATION`")
	flags.Int64Var(&c.Fuel, "fuel", 0, "stop after about `N` instructions, at the same place on every machine")
	flags.StringVar(&r.maxMemory, "max-memory", "", "limit the guest's memory, and its in-memory files, to `SIZE` each, such as 256MiB")
	flags.StringVar(&r.trace, "trace", "", "record the stacks at suspensions in `FILE`, for emterp whitelist")
	flags.BoolVar(&r.checkMemory, "check", false, "stop at memory errors, such as overruns and bad frees, and list leaks")
	flags.StringVar(&r.profile, "profile", "", "write the guest's CPU profile to `FILE`, for go tool pprof")
	flags.BoolVar(&r.stats, "stats", false, "print what ran where, at the end")
	flags.StringVar(&r.snapshot, "snapshot", "", "save to `FILE` and exit 75 on a signal, a timeout or spent fuel")
	flags.Int64Var(&c.StopAfter, "stop-after", 0, "save and exit 75 at the `N`th suspension")
	flags.DurationVar(&r.snapshotEvery, "snapshot-every", 0, "also save every `DURATION`, and keep running")
}

func (r *runFlags) check(cmd *cobra.Command) error {
	if err := r.checkDurable(cmd); err != nil {
		return err
	}
	c, given := &r.base, cmd.Flags().Changed
	for name, value := range map[string]int64{
		"fuel": c.Fuel, "stop-after": c.StopAfter, "timeout": int64(r.timeout), "snapshot-every": int64(r.snapshotEvery),
	} {
		if given(name) && value <= 0 {
			return usageError("--%s must be above zero", name)
		}
	}
	isProfile := func(path string) bool {
		return path != "" && r.profile != "" && filepath.Clean(path) == filepath.Clean(r.profile)
	}
	switch {
	case !slices.Contains([]emterp.Backend{emterp.Auto, emterp.Wazero, emterp.LLVM}, emterp.Backend(r.backend)):
		return usageError("--backend takes auto, wazero or llvm, not %q", r.backend)
	case r.snapshot == "" && (c.StopAfter > 0 || r.snapshotEvery > 0):
		return usageError("--stop-after and --snapshot-every need --snapshot FILE")
	case c.NoInterrupt && (r.snapshot != "" || c.Fuel > 0):
		return usageError("--snapshot and --fuel need the checks that --no-interrupt leaves out")
	case c.NoInterrupt && r.profile != "":
		return usageError("--profile needs the checks that --no-interrupt leaves out")
	case isProfile(r.snapshot) || isProfile(r.trace):
		return usageError("--profile needs a FILE of its own, and %s is written already", r.profile)
	}
	return nil
}

// config returns what the flags grant a program with these inputs and arguments, on the process's own streams.
func (r *runFlags) config(cmd *cobra.Command, inputs, args []string) (c emterp.Config, err error) {
	if err := r.check(cmd); err != nil {
		return c, err
	}
	c = r.base
	c.Args, c.Env = append([]string{filepath.Base(inputs[0])}, args...), nil
	c.Stdin, c.Stdout, c.Stderr = os.Stdin, os.Stdout, os.Stderr
	c.Saveable, c.Trace, c.Profile = r.snapshot != "", r.trace != "", r.profile != ""
	c.HTTPClient = &http.Client{Transport: shownDownloads{}}
	c.OnWarning = func(err error) { say("warning: %v", err) }
	for _, text := range c.Listen {
		grant, err := channel.ParseGrant(text)
		if err != nil {
			return c, &statusError{statusUsage, err}
		}
		if grant.Port == 0 { // nothing else tells which port the system chose
			c.OnListen = func(network string, at netip.AddrPort) { say("listening on %s %s", network, at) }
		}
	}
	for _, variable := range r.base.Env {
		if value, set := os.LookupEnv(variable); strings.Contains(variable, "=") {
			c.Env = append(c.Env, variable)
		} else if set {
			c.Env = append(c.Env, variable+"="+value)
		}
	}
	if c.MaxMemory, err = r.memoryLimit(); err != nil {
		return c, err
	}
	for _, text := range r.dirs {
		dir, err := wasi.ParseDir(text)
		if err != nil {
			return c, &statusError{statusUsage, err}
		}
		c.Mounts = append(c.Mounts, emterp.Mount{Path: dir.Guest, Dir: dir.Host, ReadOnly: dir.ReadOnly})
	}
	if err := r.inherit.apply(&c, inputs[0]); err != nil {
		return c, err
	}
	for _, path := range r.bundles {
		b, err := emterp.OpenBundle(path)
		if err != nil {
			return c, err
		}
		c.Bundles = append(c.Bundles, b)
	}
	r.keeper.prepare(&c, inputs)
	err = r.screen.apply(&c, inputs)
	return c, err
}

func (r *runFlags) memoryLimit() (int64, error) {
	if r.maxMemory == "" {
		return 0, nil
	}
	size, err := humanize.ParseBytes(r.maxMemory)
	if err != nil || size == 0 {
		return 0, usageError("--max-memory takes a size such as 256MiB, not %q", r.maxMemory)
	}
	return int64(min(size, math.MaxInt64)), nil
}
