// Package asyncify rewrites compiled functions so that they can stop and go on later.
//
// It has two rewrites over one analysis of stopping places and live values. The hot rewrite only
// unwinds, into the frames of emterp's VM. Transform also rewinds, through Binaryen's Asyncify ABI,
// for engines that have no VM.
package asyncify
