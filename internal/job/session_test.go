package job

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/durable/define"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func storedImage(t *testing.T, source string) *Image {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), nil, source)
	require.NoError(t, err)
	setup := define.Kind{Program: program}
	warm, err := Warm(t.Context(), setup)
	require.NoError(t, err)
	_, file, err := Hash(setup)
	require.NoError(t, err)
	var state bytes.Buffer
	require.NoError(t, warm.Save(&state))
	require.NoError(t, warm.Close())
	require.NoError(t, program.Close())

	image, err := OpenOldImage(file, nil, &state, 0)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, image.Close()) })
	return image
}

// runWithCrashes drops the session at random, either before a step is stored or after. Its tool echoes.
func runWithCrashes(t *testing.T, image *Image, input string, seed uint64) (ending *Ending, output string) {
	random, now := rand.New(rand.NewPCG(seed, 1)), time.Unix(1e9, 0)
	settings := Settings{Clock: func() time.Time { return now }}
	var s *Session
	var checkpoint []byte
	var entries [][]byte
	inbox := []Message{{Kind: Input, Data: []byte(input)}}
	for {
		if s == nil {
			var err error
			s, err = image.Open(settings, checkpoint, entries)
			require.NoError(t, err)
		}
		if random.IntN(8) == 0 {
			s.entries = maxEntries
		}
		step, err := s.Step(t.Context(), inbox[:random.IntN(len(inbox)+1)])
		require.NoError(t, err)
		luck := random.IntN(4)
		if luck < 2 || step.Ended != nil {
			require.NoError(t, s.Close())
			if s = nil; luck == 0 {
				continue
			}
		}

		if output += string(step.Output); step.Ended != nil {
			return step.Ended, output
		}
		if entries = append(entries, step.Entry); step.Checkpoint != nil {
			checkpoint, entries = step.Checkpoint, nil
			assert.Less(t, len(checkpoint), 4000, "the warm megabyte is in the base")
		}
		inbox = slices.Clone(inbox[step.Taken:])
		for _, call := range step.Calls {
			inbox = slices.Insert(inbox, random.IntN(len(inbox)+1), Message{Kind: Answer, Call: call.Number, Data: call.Input})
		}
		switch {
		case step.Listening && len(inbox) > 0:
		case step.Wake.IsZero():
			inbox = append(inbox, Message{Kind: Signal, Name: "go", Data: []byte("gone")})
		default:
			now = step.Wake
		}
	}
}

func TestEachAnswerMeetsItsRequestAcrossCrashes(t *testing.T) {
	image := storedImage(t, "testdata/errands.c")
	for seed := range uint64(testkit.Sweep(20, 1000)) {
		ending, output := runWithCrashes(t, image, "4", seed)
		assert.Equal(t, "0 mistakes, 0123, 25 hours, gone", string(ending.Result), ending.Failure)
		assert.Equal(t, "round 0\nround 1\nround 2\nround 3\n", output)
	}
}

func TestThreadsWaitForTheirOwnAnswers(t *testing.T) {
	image := storedImage(t, testkit.File(t, "threads.c", `#include <emterp/job.h>
		#include <pthread.h>
		#include <string.h>
		#include <unistd.h>
		static void *work(void *text) {
			for (int i = 0; i < 3; i++, usleep(1000))
				if (strcmp(emterp_tool_call("echo", text, strlen(text))->data, text)) _exit(1);
			return 0;
		}
		int main(void) {
			pthread_t a, b;
			pthread_create(&a, 0, work, "a");
			pthread_create(&b, 0, work, "b");
			work("main");
			pthread_join(a, 0);
			pthread_join(b, 0);
			return 7;
		}`))
	for seed := range uint64(testkit.Sweep(10, 300)) {
		ending, _ := runWithCrashes(t, image, "", seed)
		assert.Equal(t, "exit status 7", ending.Failure)
	}
}

func TestWarmingUpCannotUseTheJob(t *testing.T) {
	testkit.Tool(t, "clang")
	source := testkit.File(t, "early.c", "#include <emterp/job.h>\nint main(void) { emterp_job_input(); emterp_job_ready(); }")
	program, err := emterp.CompileFiles(t.Context(), nil, source)
	require.NoError(t, err)
	defer func() { assert.NoError(t, program.Close()) }()
	_, err = Warm(t.Context(), define.Kind{Program: program})
	assert.ErrorIs(t, err, errTooEarly)
}

func TestAProgramThatDoesNotWarmUpGetsItsSettings(t *testing.T) {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), nil, testkit.File(t, "cold.c", `#include <stdio.h>
		#include <stdlib.h>
		int main(int argc, char **argv) { printf("%s %s", argv[1], getenv("B")); }`))
	require.NoError(t, err)
	defer func() { assert.NoError(t, program.Close()) }()
	image, err := Warm(t.Context(), define.Kind{Program: program, Args: []string{"cold", "a"}, Env: []string{"B=b"}})
	require.NoError(t, err)
	defer func() { assert.NoError(t, image.Close()) }()
	_, output := runWithCrashes(t, image, "", 0)
	assert.Equal(t, "a b", output)
}
