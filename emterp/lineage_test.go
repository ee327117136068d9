package emterp_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const tokens = `#include <emterp.h>
	#include <stdint.h>
	#include <stdlib.h>
	#include <time.h>
	EMSCRIPTEN_KEEPALIVE uint64_t token(void) { return (uint64_t)arc4random() << 32 | arc4random_uniform(1u << 31); }
	EMSCRIPTEN_KEEPALIVE int copies(void) { return emterp_copy_count(); }
	EMSCRIPTEN_KEEPALIVE int64_t now(void) { return time(NULL); }`

// counting is a source of random bytes that no two reads share.
type counting struct{ next byte }

func (c *counting) Read(data []byte) (int, error) {
	for i := range data {
		c.next++
		data[i] = c.next
	}
	return len(data), nil
}

func TestCopiesDrawTheirOwnRandomNumbersAndKnowThatTheyAreCopies(t *testing.T) {
	p, config := programOf(t, moduleOf(t, ".c", tokens), nil), emterp.Config{Random: &counting{}}
	in := kept(t)(p.Instantiate(config))
	seen := map[any]bool{mustCall(t, in, "token")[0]: true}
	fork, restored := kept(t)(in.Fork(config)), kept(t)(p.Restore(snapshotOf(t, in), config))
	grandchild := kept(t)(fork.Fork(config))
	for copies, each := range [][]*emterp.Instance{{in}, {fork, restored}, {grandchild}} {
		for _, in := range each {
			seen[mustCall(t, in, "token")[0]] = true
			assert.Equal(t, []any{int32(copies)}, mustCall(t, in, "copies"))
		}
	}
	assert.Len(t, seen, 5)
}

func TestAVirtualWallClockGoesOnFromTheSnapshot(t *testing.T) {
	p, virtual := programOf(t, moduleOf(t, ".c", tokens), nil), emterp.Config{VirtualTime: true}
	in := kept(t)(p.Instantiate(emterp.Config{}))
	before := mustCall(t, in, "now")[0].(int64)
	for range 2 {
		in = kept(t)(p.Restore(snapshotOf(t, in), virtual))
		now := mustCall(t, in, "now")[0].(int64)
		assert.GreaterOrEqual(t, now, before)
		assert.LessOrEqual(t, now, time.Now().Unix()+1)
	}
	fromVirtual := kept(t)(kept(t)(p.Instantiate(virtual)).Fork(virtual))
	assert.Equal(t, 2000, time.Unix(mustCall(t, fromVirtual, "now")[0].(int64), 0).UTC().Year())
}

func TestAnImportThatReturnsBytesNeedsMallocAtOnce(t *testing.T) {
	p := programOf(t, testkit.Wat(t, `(module (import "env" "fetch" (func (param i32) (result i32))) (memory 1))`), nil)
	var imports emterp.Imports
	imports.Async("env", "fetch", func(context.Context) ([]byte, error) { return nil, nil })
	_, err := p.Instantiate(emterp.Config{Imports: &imports})
	require.ErrorContains(t, err, "passing strings and bytes needs the export malloc")
	require.ErrorContains(t, err, "env.fetch returns a string or bytes")
}
