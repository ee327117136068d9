package main

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/emterp/emterp/bench/guests"
)

var scratchFolder = sync.OnceValue(func() string { return must(os.MkdirTemp("", "emterp-bench")) })

func scratch(name string) string { return filepath.Join(scratchFolder(), name) }

const cacheVariable = "EMTERP_CACHE"

var usualCache = os.Getenv(cacheVariable)

// useOwnCache keeps cold loads cold.
func useOwnCache() { check(os.Setenv(cacheVariable, scratch("cache"))) }

func clearCache() { check(os.RemoveAll(scratch("cache"))) }

// useUsualCache is for building C and C++, whose libraries would take minutes to build again.
func useUsualCache() (undo func()) {
	before := os.Getenv(cacheVariable)
	check(os.Setenv(cacheVariable, usualCache))
	return func() { check(os.Setenv(cacheVariable, before)) }
}

// built returns the module of one of our own guests.
func built(source string, flags ...string) []byte {
	defer useUsualCache()()
	return must(guests.Build(ctx, source, flags...))
}
