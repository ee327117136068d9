package plan

import "github.com/emterp/emterp/whitelist"

// Reason says why a function has its mode.
type Reason uint8

// The reasons.
const (
	Imported Reason = iota
	Unlisted
	ListedAsBytecode
	ListedAsHot
	MustStopAnywhere
	ScannedByCollector
	CallsSetjmp
	TooManyLiveValues
	TooCostlyToCompile
	NotCompiledYet
)

var reasons = [...]struct {
	mode whitelist.Mode
	text string
}{
	Imported:           {whitelist.Native, "imported"},
	Unlisted:           {whitelist.Native, "not listed"},
	ListedAsBytecode:   {whitelist.Bytecode, "listed"},
	ListedAsHot:        {whitelist.Hot, "listed as hot"},
	MustStopAnywhere:   {whitelist.Hot, "not listed, but the guest must be able to stop anywhere"},
	ScannedByCollector: {whitelist.Hot, "not listed, but a garbage collector may need its locals"},
	CallsSetjmp:        {whitelist.Bytecode, "calls setjmp in the old way, so only its loops are compiled: build it again"},
	TooManyLiveValues:  {whitelist.Bytecode, "has too many live values to unwind in compiled code"},
	TooCostlyToCompile: {whitelist.Bytecode, "would take too long to compile"},
	NotCompiledYet:     {whitelist.Bytecode, "was not compiled in time"},
}

func (r Reason) String() string { return reasons[r].text }
