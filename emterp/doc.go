// Package emterp runs blocking C, C++, LLVM IR and WebAssembly programs so that they can stop
// anywhere and go on later.
//
// Compile a [Program] once, and make as many instances of it as you like. [Instance.Run] runs one to
// its end. [Instance.Resume] runs it only until it waits, so that your own event loop decides when it
// goes on. A stopped [Instance] holds no goroutine: it is data, which [Instance.Save] writes and
// [Instance.Fork] copies.
//
// A Program is safe for concurrent use. An Instance is for one goroutine at a time, which may change
// from call to call.
package emterp
