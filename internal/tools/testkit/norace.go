//go:build !race

package testkit

// RaceFactor widens the caps for the race detector.
const RaceFactor = 1
