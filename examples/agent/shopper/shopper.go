// Package shopper defines a job in JavaScript, and its tools. They serve the embedded store and Temporal alike.
package shopper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/emterp"
)

// Kind names the job. Its input is {"item": "tea"}, and may have "waitSeconds" in place of the day.
const Kind = "shopper"

// Duktape is where Debian's duktape-dev puts the interpreter's source.
const Duktape = "/usr/share/duktape"

// Definitions compiles the guest in a folder. The tools say on log what they do.
// Close the Kind's Program after its last use.
func Definitions(ctx context.Context, guest string, log io.Writer) (durable.Definitions, error) {
	if _, err := os.Stat(Duktape); err != nil {
		return durable.Definitions{}, fmt.Errorf("install duktape-dev: %w", err)
	}
	script, err := os.ReadFile(filepath.Join(guest, "shopper.js"))
	if err != nil {
		return durable.Definitions{}, fmt.Errorf("run the example in its own folder: %w", err)
	}
	options := emterp.CompileOptions{CFlags: []string{"-O1", "-I" + Duktape}}
	program, err := emterp.CompileFiles(ctx, &options, filepath.Join(guest, "runner.c"))
	if err != nil {
		return durable.Definitions{}, err
	}
	shops := shops{log}
	return durable.Definitions{
		Kinds: map[string]durable.Kind{Kind: {Program: program, Args: []string{Kind, string(script)}, MaxMemory: 64 << 20}},
		Tools: map[string]durable.Tool{"quote": {Run: shops.quote}, "buy": {Run: shops.buy}},
	}, nil
}

type offer struct {
	Shop  string `json:"shop"`
	Item  string `json:"item"`
	Cents int    `json:"cents"`
}

// shops stands for other people's services.
type shops struct{ log io.Writer }

func (s shops) quote(_ context.Context, call durable.Call) ([]byte, error) {
	var o offer
	if err := json.Unmarshal(call.Input, &o); err != nil {
		return nil, &durable.PermanentError{Err: err}
	}
	o.Cents = len(o.Item) * map[string]int{"north": 120, "east": 95, "west": 110}[o.Shop]
	if o.Cents == 0 {
		return nil, &durable.PermanentError{Err: errors.New("no such shop or item")}
	}
	return json.Marshal(o)
}

// A real shop would get the key with the order, and so would know a repeat from a new one.
func (s shops) buy(_ context.Context, call durable.Call) ([]byte, error) {
	var o offer
	if err := json.Unmarshal(call.Input, &o); err != nil {
		return nil, &durable.PermanentError{Err: err}
	}
	fmt.Fprintf(s.log, "ordering %s with the key %s\n", o.Item, call.Key)
	return json.Marshal(fmt.Sprintf("bought %s at %s for %d cents", o.Item, o.Shop, o.Cents))
}
