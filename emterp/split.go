package emterp

import (
	"slices"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/whitelist"
)

// Split says how a program's functions run, and what it holds.
type Split struct {
	// Modes has an entry for each function of the source module. An import's is Native.
	Modes []whitelist.Mode
	// Reasons says why each function has its mode, in words for people, such as "listed as hot".
	Reasons []string
	// Native, Bytecode and Hot count the defined functions.
	Native, Bytecode, Hot Share
	// StoredBytecode and Preloaded are sizes in bytes.
	StoredBytecode, Preloaded int64
}

// Share counts some functions, and the bytes of their WebAssembly code.
type Share struct{ Functions, Bytes int64 }

// Split says how the program's functions run under a zero [Config]. That can differ from what the
// whitelist asks for: a function that would take too long to compile, for one, is bytecode.
func (p *Program) Split() Split { return p.splitOf(p.engine.Plan(engine.Config{})) }

// Split says how the functions run in this instance. Options such as Saveable, Fuel and Trace, and
// [Instance.CheckMemory], make that differ from [Program.Split].
func (in *Instance) Split() Split { return in.program.splitOf(in.engine.Plan()) }

func (p *Program) splitOf(planned *plan.Plan) Split {
	s := Split{
		Modes:          slices.Clone(planned.Modes),
		Reasons:        convertAll(planned.Reasons, plan.Reason.String),
		StoredBytecode: int64(len(p.file.Bytecode)),
	}
	shares := map[whitelist.Mode]*Share{whitelist.Native: &s.Native, whitelist.Bytecode: &s.Bytecode, whitelist.Hot: &s.Hot}
	for fn, f := range p.engine.Module.Funcs {
		if share := shares[s.Modes[fn]]; f.Import == nil {
			share.Functions++
			share.Bytes += int64(len(f.Code))
		}
	}
	for _, files := range p.file.Bundles {
		s.Preloaded += int64(len(files))
	}
	if p.preloads != nil {
		s.Preloaded += p.preloads.Size()
	}
	return s
}
