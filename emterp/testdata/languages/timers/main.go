// Goroutines that sleep for hours, and a timeout that ends the wait for the last.
package main

import (
	"fmt"
	"time"
)

func main() {
	start, woken := time.Now(), make(chan int)
	for _, hours := range []int{3, 1, 9, 2} {
		go func() {
			time.Sleep(time.Duration(hours) * time.Hour)
			woken <- hours
		}()
	}
	for timeout := time.After(5 * time.Hour); ; {
		select {
		case hours := <-woken:
			fmt.Println("woke after", hours)
		case <-timeout:
			fmt.Println("gave up after", time.Since(start).Round(time.Hour))
			return
		}
	}
}
