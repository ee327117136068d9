// Package emterp runs blocking C, C++, LLVM IR and WebAssembly programs so that they can stop
// and go on later.
//
// Compile a [Program] once, and make as many instances of it as you like. [Instance.Run] runs one to
// its end. [Instance.Resume] runs it only until it waits, so that your own event loop decides when it
// goes on. A stopped [Instance] is data, which [Instance.Save] writes and [Instance.Fork] copies,
// unless it stopped under a function that its whitelist lacks. Then it holds a goroutine and cannot
// be saved. With Config.Saveable it can stop and be saved anywhere.
//
// [Program.Debug] runs a program under a [Debugger], which steps it forwards and backwards.
//
// A Program is safe for concurrent use. An Instance is for one goroutine at a time, which may change
// from call to call.
package emterp
