package emterp

// Sound is a piece of what an SDL program plays: the sum of all its devices.
type Sound struct {
	// Rate is the number of frames in a second. It is that of the first device that the program opened.
	Rate int
	// Gap is the number of frames of silence since the last piece, while no device played or the program was late.
	Gap int64
	// Samples holds a left and a right sample for each frame, each as 16 bits with a sign, low byte first.
	// It points into the guest's memory, and is valid until the guest runs on.
	Samples []byte
}
