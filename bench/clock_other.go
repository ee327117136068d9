//go:build !unix

package main

import (
	"log"
	"time"
)

func processorTimeSoFar() time.Duration {
	log.Fatal("-cpu needs a Unix")
	return 0
}
