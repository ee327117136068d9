package emterp

import (
	"encoding/json"
	"errors"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// lineage is the host.Service that holds what a copy inherits from the instance that it was made from.
type lineage struct {
	env    *host.Env
	copies uint32 // forks and restores since the program began
}

var lineageFuncs = []host.Func{{
	Import: wasm.Import{Module: "emterp", Name: "copy_count"}, Type: host.Signature(">i"),
	Call: func(s host.Service, c *host.Call) host.Status { return c.Return(uint64(s.(*lineage).copies)) },
}}

func startLineage(in *Instance, _ *Config) (host.Service, error) {
	return &lineage{env: in.engine.Env}, nil
}

func (in *Instance) lineage() *lineage { return in.services[len(libraries)-1].(*lineage) }

const lineageVersion = 1

type savedLineage struct {
	Epoch  int64
	Copies uint32
}

func (l *lineage) Save() ([]byte, error) {
	text, err := json.Marshal(savedLineage{l.env.Epoch(), l.copies})
	return append([]byte{lineageVersion}, text...), err
}

func (l *lineage) Restore(data []byte) error {
	var saved savedLineage
	if len(data) == 0 || data[0] != lineageVersion || json.Unmarshal(data[1:], &saved) != nil {
		return errors.New("the saved clock is damaged, or from a later version of emterp")
	}
	l.env.SetEpoch(saved.Epoch)
	l.copies = saved.Copies
	return nil
}

func (*lineage) Close() error { return nil }
