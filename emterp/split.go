package emterp

import (
	"slices"

	"github.com/emterp/emterp/whitelist"
)

// Split says how a program's functions run, and what it holds.
type Split struct {
	// Modes has an entry for each function of the source module. An import's is Native.
	Modes []whitelist.Mode
	// Native, Bytecode and Hot count the defined functions.
	Native, Bytecode, Hot Share
	// StoredBytecode and Preloaded are sizes in bytes.
	StoredBytecode, Preloaded int64
}

// Share counts some functions, and the bytes of their WebAssembly code.
type Share struct{ Functions, Bytes int64 }

// Split describes the program.
func (p *Program) Split() Split {
	s := Split{Modes: slices.Clone(p.file.Modes), StoredBytecode: int64(len(p.file.Bytecode))}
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
