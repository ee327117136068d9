package debugger

import "github.com/emterp/emterp/internal/host/sdl"

// Window returns what an SDL program shows at this moment. That lies in guest memory, so it goes back in time too.
func (d *Debugger) Window() (sdl.Frame, bool) {
	for _, service := range d.guest.Services {
		if s, ok := service.(*sdl.Service); ok {
			return s.Frame(d.in.Memory())
		}
	}
	return sdl.Frame{}, false
}
