package toolchain

import (
	"path/filepath"
	"slices"
)

// SDLLibraries are the names of SDL 1.2, SDL 2 and their companions. The linker adds whichever a program
// calls, so -l with one of them means nothing, even if -L names the system's.
var SDLLibraries = []string{
	"SDL", "SDLmain", "SDL_image", "SDL_mixer", "SDL_ttf",
	"SDL2", "SDL2main", "SDL2_image", "SDL2_mixer", "SDL2_ttf",
}

// oldSDLFlag makes a bare <SDL.h> that of SDL 1.2.
const oldSDLFlag = "-D__EMTERP_SDL1__"

// withChosenSDL adds oldSDLFlag if the first of the host's SDL folders that the flags search is 1.2's.
func withChosenSDL(flags []string) []string {
	for _, dir := range searchDirs(flags) {
		switch name := filepath.Base(dir); {
		case name == "SDL" && isHostFolder(dir):
			return append(flags, oldSDLFlag)
		case name == "SDL2" && isHostFolder(dir):
			return flags
		}
	}
	return flags
}

// sdlFolder returns the folder of emterp's headers that a bare <SDL.h> is found in.
func sdlFolder(flags []string) string {
	if slices.Contains(flags, oldSDLFlag) {
		return "SDL"
	}
	return "SDL2"
}
