package undo

import "io"

// Replace comes before a new file takes a name in one step. fill writes the file's contents.
func (l *Log) Replace(p Path, fill func(io.Writer) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.track(p)
	l.name(t, "")
	blocks := &blockWriter{log: l, file: t, block: make([]byte, 0, blockSize)}
	if err := fill(blocks); err != nil {
		return err
	}
	blocks.endBlock()
	return l.flush()
}

// blockWriter records what it is given as a file's new contents.
type blockWriter struct {
	log   *Log
	file  *tracked
	index int64
	block []byte
}

func (w *blockWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), blockSize-len(w.block))
		w.block, rest = append(w.block, rest[:n]...), rest[n:]
		if len(w.block) == blockSize {
			w.endBlock()
		}
	}
	return len(p), nil
}

func (w *blockWriter) endBlock() {
	if len(w.block) > 0 {
		w.log.wrote(w.file, w.index, w.block)
		w.index, w.block = w.index+1, w.block[:0]
	}
}
