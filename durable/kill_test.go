package durable

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const payers = 4

// openBank opens a store whose tool writes each attempt in a ledger, where the first line with a key is the effect.
func openBank(t *testing.T, dir string, paid func()) *Store {
	program, err := emterp.CompileFiles(t.Context(), nil, filepath.Join(dir, "obey.emt"))
	require.NoError(t, err)
	ledger, err := os.OpenFile(filepath.Join(dir, "ledger"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(t, err)
	pay := func(_ context.Context, call Call) ([]byte, error) {
		// Lines of 64 bytes never cross a page, so a kill cannot tear one.
		_, err := fmt.Fprintf(ledger, "%-63s\n", fmt.Sprintf("%s %s %s", call.Job, call.Key, call.Input))
		paid()
		return call.Input, err
	}
	definitions := Definitions{Kinds: map[string]Kind{"obey": {Program: program, Args: []string{"paid"}}}, Tools: map[string]Tool{"pay": {Run: pay}}}
	s, err := Open(t.Context(), dir, definitions, Options{MaxResident: payers - 1})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, s.Close())
		assert.NoError(t, ledger.Close())
		assert.NoError(t, program.Close())
	})
	for i := range payers {
		require.NoError(t, s.Start(t.Context(), fmt.Sprint(i), "obey", []byte("$")))
	}
	return s
}

// runVictim reports its progress on standard output, until it is killed or its parent is gone.
func runVictim(t *testing.T, dir string) {
	fmt.Println("opening")
	s := openBank(t, dir, func() { fmt.Println("paid") })
	id := "short" + os.Getenv("DURABLE_LIFE")
	require.NoError(t, s.Start(t.Context(), id, "obey", nil))
	fmt.Println(id)
	_, _ = os.Stdin.Read(make([]byte, 1))
}

// killVictim returns the jobs whose start the victim had acknowledged.
func killVictim(t *testing.T, dir string, life int, random *rand.Rand) (started []string) {
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env, victim.Stderr = append(os.Environ(), "DURABLE_VICTIM="+dir, fmt.Sprint("DURABLE_LIFE=", life)), os.Stderr
	_, err := victim.StdinPipe()
	require.NoError(t, err)
	output, err := victim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, victim.Start())
	lines, last := bufio.NewScanner(output), random.IntN(30)
	for i := 0; lines.Scan(); i++ {
		assert.Regexp(t, `^(opening|paid|short\d+)$`, lines.Text())
		if strings.HasPrefix(lines.Text(), "short") {
			started = append(started, lines.Text())
		}
		if i == last {
			time.Sleep(time.Duration(random.IntN(1<<random.IntN(15))) * time.Microsecond)
			require.NoError(t, victim.Process.Kill())
		}
	}
	require.Error(t, victim.Wait())
	return started
}

func TestKillsLoseAndDoubleNoEffect(t *testing.T) {
	if dir := os.Getenv("DURABLE_VICTIM"); dir != "" {
		runVictim(t, dir)
		return
	}
	testkit.Tool(t, "clang")
	program, err := obey()
	require.NoError(t, err)
	var file strings.Builder
	_, err = program.WriteTo(&file)
	require.NoError(t, err)
	dir := filepath.Dir(testkit.File(t, "obey.emt", file.String()))

	random, kills := rand.New(rand.NewPCG(20, 1)), testkit.Sweep(20, 1000)
	var started []string
	for life := range kills {
		started = append(started, killVictim(t, dir, life, random)...)
	}
	s := openBank(t, dir, func() {})
	for _, id := range started {
		j, err := s.Await(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, Finished, j.Status)
	}
	for i := range payers {
		id := fmt.Sprint(i)
		require.NoError(t, s.Signal(t.Context(), id, "stop", nil))
		j, err := s.Await(t.Context(), id)
		require.NoError(t, err)
		count, total, repeats := audit(t, dir, id)
		assert.Equal(t, fmt.Sprintf("paid %d %d", count, total), string(j.Result), j.Failure)
		assert.Len(t, j.Output, count/3, "a dot for each round")
		t.Logf("%d kills: job %s has %d payments, and %d repeated attempts", kills, id, count, repeats)
	}
}

func audit(t *testing.T, dir, id string) (count int, total uint32, repeats int) {
	ledger, err := os.ReadFile(filepath.Join(dir, "ledger"))
	require.NoError(t, err)
	sums := map[string]uint32{}
	for line := range strings.Lines(string(ledger)) {
		if !strings.HasPrefix(line, id+" ") {
			continue
		}
		var key string
		var sum uint32
		_, err := fmt.Sscan(line[len(id):], &key, &sum)
		require.NoError(t, err)
		if first, repeated := sums[key]; repeated {
			assert.Equal(t, first, sum, "a key always means one request")
			repeats++
			continue
		}
		sums[key], total = sum, total+sum
	}
	return len(sums), total, repeats
}
