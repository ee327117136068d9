package state

// Wait is the state of an import between attempts. It is saved in snapshots, so it is untrusted.
type Wait struct {
	// Retry is set by the engine after the first attempt.
	Retry bool
	// Kind is set when the import blocks, and says what the guest waits for.
	Kind WaitKind
	// Until is set when the import blocks: the host.Env.Now at which to try again, or Forever.
	Until int64
	// State is the import's own, such as a deadline or the number of a download.
	State [3]int64
}

// Forever is the Wait.Until of an import that only host.Env.Wake can help.
const Forever = int64(1<<63 - 1)

// WaitKind says what a blocked import waits for.
type WaitKind uint8

// The kinds of waits.
const (
	// Sleep waits for time alone. Virtual time jumps to Until.
	Sleep WaitKind = iota
	// Input waits for a stream or an event, or for Until. Virtual time jumps to Until unless that is Forever.
	Input
	// Transfer waits for background work that ends by itself. Virtual time stands still meanwhile.
	Transfer
	// Output waits for a slow reader. That is none of the guest's doing, so it does not count as a suspension.
	Output
)
