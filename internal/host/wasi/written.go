package wasi

import "github.com/emterp/emterp/internal/host/vfs"

// WrittenFiles yields the files that would be lost with the guest: those that it has made or changed in
// memory, but for scratch files in /tmp. It may be called while the guest runs, whose calls then wait.
func (s *Service) WrittenFiles(yield func(vfs.WrittenFile) bool) {
	s.busy.Lock()
	defer s.busy.Unlock()
	if s.fs == nil {
		return
	}
	stored := s.storePrefs(allFiles)
	s.fs.Written(func(name string) bool { return !s.fs.IsScratch(name) && (name != prefsName || !stored) })(yield)
}
