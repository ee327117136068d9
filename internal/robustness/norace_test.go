//go:build !race

package robustness

const raceFactor = 1
