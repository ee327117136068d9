//go:build race

package robustness

// raceFactor widens the caps for the race detector.
const raceFactor = 4
