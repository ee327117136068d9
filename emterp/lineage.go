package emterp

import (
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/wasm"
)

// lineage is the host.Service that holds what a copy inherits from the instance that it was made from.
type lineage struct {
	in     *Instance
	copies uint32 // forks and restores since the program began
}

var lineageFuncs = []host.Func{{
	Import: wasm.Import{Module: "emterp", Name: "copy_count"}, Type: host.Signature(">i"),
	Call: func(s host.Service, c *host.Call) host.Status { return c.Return(uint64(s.(*lineage).copies)) },
}}

func startLineage(in *Instance, _ *Config) (host.Service, error) {
	return &lineage{in: in}, nil
}

func (in *Instance) lineage() *lineage { return in.services[len(libraries)-1].(*lineage) }

// lineageFormat holds whether main has begun, the clock's epoch and the number of copies. Version 1 has
// no fields, and says that main has begun.
var lineageFormat = record.Format{Name: "the instance", Version: 2}

// migrated turns the empty service "started", which stands for version 1 of the lineage, into that record.
func migrated(saved snapshot.Service) snapshot.Service {
	if saved.Name == "started" {
		return snapshot.Service{Name: "lineage", Data: []byte{1}}
	}
	return saved
}

func (l *lineage) Save() (record.Parts, error) {
	w := lineageFormat.NewWriter()
	w.Flag(l.in.started)
	w.Signed(l.in.engine.Env.Epoch())
	w.U32(l.copies)
	return w.Parts(), nil
}

func (l *lineage) Restore(data []byte) error {
	return lineageFormat.Read(data, func(r *record.Reader) {
		if r.Version == 1 {
			l.in.started = true
			return
		}
		l.in.started = r.Flag()
		l.in.engine.Env.SetEpoch(r.Signed(64))
		l.copies = r.U32()
	})
}

func (*lineage) Close() error { return nil }
