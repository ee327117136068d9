//go:build linux

// Package compiler finds LLVM on the machine, and runs its code generator within limits.
package compiler

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Variable names the environment variable that picks a compiler.
const Variable = "EMTERP_LLVM"

const (
	oldestVersion = 14
	newestSought  = 30
)

// Compiler is llc or clang.
type Compiler struct {
	path    string
	isClang bool
	version int
	// Stamp changes when the compiler does.
	Stamp string
}

// candidates yields the paths of the compilers to try, best first: the chosen one, or else those on PATH.
func candidates(chosen string) iter.Seq[string] {
	names := []string{chosen}
	if chosen == "" {
		names = nil
		for version := newestSought; version >= oldestVersion; version-- {
			names = append(names, fmt.Sprint("llc-", version), fmt.Sprint("clang-", version))
		}
		names = append(names, "llc", "clang")
	}
	return func(yield func(string) bool) {
		for _, name := range names {
			if path, err := exec.LookPath(name); err == nil && !yield(path) {
				return
			}
		}
	}
}

// Installed reports whether there is a program that may be a compiler. It runs none.
func Installed() bool {
	if _, err := exec.LookPath(cmp.Or(os.Getenv(Variable), "clang")); err == nil { // the usual case, found quickly
		return true
	}
	for range candidates(os.Getenv(Variable)) {
		return true
	}
	return false
}

// Find returns the chosen compiler or, if that is empty, the newest on PATH.
func Find(ctx context.Context, chosen string) (*Compiler, error) {
	var problems []error
	for path := range candidates(chosen) {
		c, err := examine(ctx, path)
		if err == nil {
			return c, nil
		}
		problems = append(problems, err)
	}
	missing := fmt.Errorf("it needs llc or clang %d or later: install one (on Debian, apt install clang)", oldestVersion)
	if chosen != "" {
		missing = fmt.Errorf("%s is no llc or clang of version %d or later: correct %s", chosen, oldestVersion, Variable)
	}
	return nil, errors.Join(append([]error{missing}, problems...)...)
}

// examined holds the compilers that have answered, by path.
var examined sync.Map

func examine(ctx context.Context, path string) (*Compiler, error) {
	if c, known := examined.Load(path); known {
		return c.(*Compiler), nil
	}
	banner, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	match := regexp.MustCompile(`(LLVM|clang) version (\d+)\S*`).FindSubmatch(banner)
	if match == nil {
		return nil, fmt.Errorf("%s is neither llc nor clang", path)
	}
	version, _ := strconv.Atoi(string(match[2]))
	if version < oldestVersion {
		return nil, fmt.Errorf("%s has version %d", path, version)
	}
	c := &Compiler{path, string(match[1]) == "clang", version, path + " " + string(match[0])}
	examined.Store(path, c)
	return c, nil
}

// Job is one module of IR to compile.
type Job struct {
	IR     []byte
	Triple string
	// Options are LLVM's own, such as -disable-lsr.
	Options []string
	// Background lowers the compiler's priority.
	Background bool
}

// ErrLimit reports a compile that has passed one of the limits.
var ErrLimit = errors.New("compiling passed its limit")

// Limits on one run of the compiler. The tests lower them.
var (
	MaxMemory   uint64 = 6 << 30
	BaseTime           = time.Minute
	TimePerByte        = 20 * time.Microsecond // of IR; about thirty times what is usual
)

// The IR is in SSA form and comes from optimised wasm, so only the code generator runs.
func (c *Compiler) arguments(job *Job) []string {
	options := job.Options
	if c.version >= 19 { // which by default no longer copies an interpreter's dispatch into its cases
		options = slices.Concat(options, []string{"-tail-dup-pred-size=512", "-tail-dup-succ-size=512"})
	}
	if !c.isClang {
		return append([]string{"-O2", "-filetype=obj", "-relocation-model=pic", "-fp-contract=off", "-mtriple=" + job.Triple, "-o", "-"}, options...)
	}
	args := []string{"--target=" + job.Triple, "-O2", "-Xclang", "-disable-llvm-passes", "-fPIC", "-ffp-contract=off", "-fintegrated-cc1", "-w"}
	for _, option := range options {
		args = append(args, "-mllvm", option)
	}
	return append(args, "-x", "ir", "-c", "-o", "-", "-")
}

// Compile returns an ELF object.
func (c *Compiler) Compile(ctx context.Context, job *Job) ([]byte, error) {
	limit := BaseTime + TimePerByte*time.Duration(len(job.IR))
	var object, messages bytes.Buffer
	cmd := exec.CommandContext(ctx, c.path, c.arguments(job)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(job.IR), &object, &messages, time.Second
	// The compiler dies with the thread that started it, and so with the process. Its own group keeps Ctrl-C from it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	restrain(cmd.Process.Pid, limit, job.Background)
	err := cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return object.Bytes(), nil
	case ranOutOfTime(cmd.ProcessState, limit):
		return nil, fmt.Errorf("%w: %s took over %s", ErrLimit, filepath.Base(c.path), limit.Round(time.Second))
	case strings.Contains(messages.String(), "out of memory") || strings.Contains(messages.String(), "bad_alloc"):
		return nil, fmt.Errorf("%w: %s needed over %d MiB", ErrLimit, filepath.Base(c.path), MaxMemory>>20)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(messages.String()), "\n")
	return nil, fmt.Errorf("%s failed: %s", filepath.Base(c.path), cmp.Or(first, err.Error()))
}

// ranOutOfTime knows the kernel's warning signal. A compiler that survives that is killed a second later.
func ranOutOfTime(state *os.ProcessState, limit time.Duration) bool {
	status, _ := state.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGXCPU || state.UserTime()+state.SystemTime() >= limit.Truncate(time.Second)
}

// restrain limits processor time, since a compiler in the background may get little of the clock's.
// The calls fail only if the compiler has ended already.
func restrain(pid int, limit time.Duration, background bool) {
	seconds := uint64(max(limit/time.Second, 1))
	_ = unix.Prlimit(pid, unix.RLIMIT_CPU, &unix.Rlimit{Cur: seconds, Max: seconds + 1}, nil)
	_ = unix.Prlimit(pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: MaxMemory, Max: MaxMemory}, nil)
	_ = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil)
	if background {
		const nice = 10
		_ = unix.Setpriority(unix.PRIO_PROCESS, pid, nice)
	}
}
