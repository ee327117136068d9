package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/emterp/emterp/bench/guests"
	"github.com/emterp/emterp/emterp"
)

const (
	echoConnections = 5000
	echoMessageSize = 64
)

func echoServer([]*guest) {
	t := newTable(fmt.Sprintf("An echo server with %d connections: round trips of %d bytes each second", echoConnections, echoMessageSize),
		"0.7x of native", "native", "llvm", "wazero", "llvm / native", "wazero / native")
	g := &guest{name: "echo", module: built("echo")}
	check(guests.BuildNative(ctx, "echo", scratch("echo.native")))
	native := func(ports io.Writer) error {
		cmd := exec.Command(scratch("echo.native"))
		cmd.Stdout = ports
		return cmd.Run()
	}
	on := func(p *emterp.Program) func(io.Writer) error {
		return func(ports io.Writer) error {
			in := must(p.Instantiate(emterp.Config{Stdout: ports, Listen: []string{"0"}}))
			return errors.Join(in.Run(ctx), in.Close())
		}
	}
	llvm, wazero := on(g.prepared(onLLVM)), on(g.prepared(emterp.CompileOptions{}))
	for _, load := range []struct{ busy, trips int }{{echoConnections, 50_000}, {100, 20_000}, {1, 1000}} {
		s := race(echoTrial(native, load.busy, load.trips), echoTrial(llvm, load.busy, load.trips), echoTrial(wazero, load.busy, load.trips))
		rate := func(i int) int { return int(float64(load.trips) / s[i]) }
		t.row(fmt.Sprint(load.busy, " busy at a time"), rate(0), rate(1), rate(2), ratio(s[0]/s[1]), ratio(s[0]/s[2]))
	}
	t.end(false)
}

// echoTrial starts a server, which prints its port, and opens all the connections. It then times the round trips, for which
// it sends on the next few connections and reads their answers.
func echoTrial(serve func(ports io.Writer) error, busy, trips int) trial {
	return func() (time.Duration, string) {
		ports, printed, err := os.Pipe()
		check(err)
		ended := make(chan error)
		go func() { ended <- errors.Join(serve(printed), printed.Close()) }()
		var port int
		must(fmt.Fscanln(ports, &port))
		clients := make([]*net.TCPConn, echoConnections)
		for i := range clients {
			clients[i] = must(net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}))
		}
		exchange(clients) // by its end the server has accepted them all
		start := time.Now()
		for done := 0; done < trips; done += busy {
			exchange(clients[done%len(clients):][:busy])
		}
		elapsed := time.Since(start)
		for _, client := range clients {
			check(errors.Join(client.SetLinger(0), client.Close())) // a lingering port would be missed by later trials
		}
		check(errors.Join(<-ended, ports.Close()))
		return elapsed, ""
	}
}

func exchange(clients []*net.TCPConn) {
	message, answer := bytes.Repeat([]byte{'e'}, echoMessageSize), make([]byte, echoMessageSize)
	for _, client := range clients {
		must(client.Write(message))
	}
	for _, client := range clients {
		if must(io.ReadFull(client, answer)); !bytes.Equal(answer, message) {
			log.Fatalf("the echo server answered %q", answer)
		}
	}
}
