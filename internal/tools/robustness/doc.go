// Package robustness holds the tests that attack the core as a whole: fuzz targets that run whatever
// is accepted, a test for each limit of docs/limits.md, and a soak. It has no code of its own.
package robustness
