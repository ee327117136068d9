// Package asyncify rewrites a WebAssembly module so that it can stop and go on later in any engine.
//
// [Transform] adds unwinding and rewinding through the ABI of Binaryen's Asyncify. A program that
// emterp itself runs does not need it.
package asyncify
