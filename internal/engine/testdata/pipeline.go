// Goroutines pass numbers along channels, between timers and garbage collections.
package main

import (
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

func main() {
	numbers, words := make(chan int), make(chan string, 4)
	go func() {
		for i := range 300 {
			if numbers <- i * i % 97; i%100 == 0 {
				time.Sleep(time.Millisecond)
				runtime.GC()
			}
		}
		close(numbers)
	}()
	go func() {
		for n := range numbers {
			words <- strconv.FormatFloat(float64(n)/7, 'g', 4, 64)
		}
		close(words)
	}()
	counts := map[string]int{}
	for word := range words {
		counts[word]++
	}
	var lines []string
	for word, count := range counts {
		lines = append(lines, word+" "+strconv.Itoa(count)+"\n")
	}
	for _, line := range slices.Sorted(slices.Values(lines)) {
		syscall.Write(1, []byte(line))
	}
}
