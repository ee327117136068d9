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

type savedLineage struct {
	started, hasEpoch bool
	epoch             int64
	copies            uint32
}

func (s *savedLineage) read(r *record.Reader) {
	if s.hasEpoch = r.Version > 1; !s.hasEpoch {
		s.started = true
		return
	}
	s.started, s.epoch, s.copies = r.Flag(), r.Signed(64), r.U32()
}

func (l *lineage) Restore(data []byte) error {
	var saved savedLineage
	if err := lineageFormat.Read(data, saved.read); err != nil {
		return err
	}
	if l.in.started, l.copies = saved.started, saved.copies; saved.hasEpoch {
		l.in.engine.Env.SetEpoch(saved.epoch)
	}
	return nil
}

func (*lineage) Close() error { return nil }
