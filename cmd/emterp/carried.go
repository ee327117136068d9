package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/emterp/emterp/emterp"
)

// programFor returns the program that continues a snapshot or a job's folder, or that starts afresh if snapshot is empty.
// A snapshot of source files carries the build that saved it, which is used if the sources are the same.
func programFor(ctx context.Context, options *emterp.CompileOptions, inputs []string, snapshot string, maxMemory int64) (*emterp.Program, error) {
	fromSource := !isNotSource(inputs[0])
	options.Carried = fromSource
	fresh, buildErr := emterp.CompileFiles(ctx, options, inputs...)
	if snapshot == "" || !fromSource {
		return fresh, buildErr
	}
	carried, err := carriedProgram(snapshot, options, maxMemory)
	switch {
	case err != nil: // restoring reports what is wrong with the snapshot
		return fresh, buildErr
	case buildErr != nil:
		err = buildErr
	default:
		err = errors.Join(carried.Replace(fresh), fresh.Close())
	}
	if err != nil {
		_ = carried.Close() // it has not run
		if isFolder(snapshot) {
			return nil, fmt.Errorf("%s: %w\nPut the source back as it was, or remove %s to start again", inputs[0], err, snapshot)
		}
		return nil, fmt.Errorf("%s: %w\nTo continue the program as it was: emterp resume %s", inputs[0], err, snapshot)
	}
	return carried, nil
}

func carriedProgram(snapshot string, options *emterp.CompileOptions, maxMemory int64) (*emterp.Program, error) {
	if isFolder(snapshot) {
		return programOfJob(snapshot, options, maxMemory)
	}
	if info, err := os.Stat(snapshot); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no regular file, so it cannot be read twice: name the program before it", snapshot)
	}
	f, err := os.Open(snapshot)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	p, err := emterp.ProgramOfSnapshot(f, options, maxMemory)
	if errors.Is(err, emterp.ErrNoProgram) {
		return nil, usageError("%s: %v, as only that of a source file does: use emterp resume PROGRAM %[1]s", snapshot, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", snapshot, err)
	}
	return p, nil
}

func programOfJob(dir string, options *emterp.CompileOptions, maxMemory int64) (*emterp.Program, error) {
	base, err := baseOfJob(dir)
	if err != nil {
		return nil, err
	}
	p, err := carriedProgram(base, options, maxMemory)
	if _, isUsage := errors.AsType[*statusError](err); isUsage {
		return nil, usageError("%s: only a job of source files carries its program: name the PROGRAM too", dir)
	}
	return p, err
}
