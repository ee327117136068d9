package adapter

import (
	"fmt"
	"slices"

	"github.com/google/go-dap"
)

const mainThread = 1

func threadOf(id int) dap.Thread {
	if id == mainThread {
		return dap.Thread{Id: id, Name: "main"}
	}
	return dap.Thread{Id: id, Name: fmt.Sprint("thread ", id)}
}

// listThreads gives those of the last stop, since a client also asks while the guest runs.
func (s *server) listThreads() (body dap.ThreadsResponseBody) {
	body.Threads = []dap.Thread{threadOf(mainThread)}
	for _, id := range s.threads {
		if id != mainThread {
			body.Threads = append(body.Threads, threadOf(id))
		}
	}
	return body
}

// noteThreads follows a stop, and tells the client which threads have come and gone.
func (s *server) noteThreads() {
	var now []int
	for _, t := range s.d.Threads() {
		now = append(now, t.ID)
	}
	tell := func(reason string, these, notThose []int) {
		for _, id := range these {
			if _, found := slices.BinarySearch(notThose, id); !found && id != mainThread {
				s.notify("thread", dap.ThreadEventBody{Reason: reason, ThreadId: id})
			}
		}
	}
	tell("exited", s.threads, now)
	tell("started", now, s.threads)
	s.threads, s.shownThreads = now, []int{s.d.Thread()}
}

// framesPerThread parts the IDs of frames among the threads whose stacks the client has asked for.
const framesPerThread = 1 << 20

// firstFrameID is that of the selected thread's innermost frame.
func (s *server) firstFrameID() int {
	if !slices.Contains(s.shownThreads, s.d.Thread()) {
		s.shownThreads = append(s.shownThreads, s.d.Thread())
	}
	return slices.Index(s.shownThreads, s.d.Thread())*framesPerThread + 1
}

// selectFrame selects the thread of a frame's ID, and returns the frame's index. No ID means the innermost frame of the thread that has stopped.
func (s *server) selectFrame(id int) int {
	id = max(id-1, 0)
	if shown := id / framesPerThread; shown < len(s.shownThreads) {
		_ = s.d.SelectThread(s.shownThreads[shown]) // it has been selected at this stop before
		return id % framesPerThread
	}
	return id
}
