// Command server answers HTTP on the listener that it is handed, and counts the requests.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"syscall"
)

func main() {
	const handed = 4
	if err := syscall.SetNonblock(handed, true); err != nil {
		log.Fatal(err)
	}
	listener, err := net.FileListener(os.NewFile(handed, "listener"))
	if err != nil {
		log.Fatal(err)
	}
	count := 0
	log.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		count++
		fmt.Fprint(w, "request ", count)
	})))
}
