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
	CallsSetjmp:        {whitelist.Bytecode, "calls setjmp, so only its loops are compiled"},
	TooManyLiveValues:  {whitelist.Bytecode, "has too many live values to unwind in compiled code"},
	TooCostlyToCompile: {whitelist.Bytecode, "would take too long to compile"},
	NotCompiledYet:     {whitelist.Bytecode, "was not compiled in time"},
}

func (r Reason) String() string { return reasons[r].text }
