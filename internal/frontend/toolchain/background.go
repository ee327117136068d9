package toolchain

// backgroundThread is the function of the runtime's SDL2/background_thread.c. Linking it moves SDL's timers and sound to a thread.
const backgroundThread = "__sdl_start_background_thread"

// backgroundUsers begin the names through which a program starts timers or sound.
var backgroundUsers = []string{"SDL_AddTimer", "SDL1_AddTimer", "SDL1_SetTimer", "SDL_OpenAudio", "SDL1_OpenAudio", "Mix_OpenAudio"}

// foreignWaits are the functions that wait where SDL does not see it, or that show a program to expect threads.
var foreignWaits = patterns{
	"sleep", "usleep", "nanosleep", "clock_nanosleep", "pause", "sigsuspend", "select", "pselect", "poll", "getchar", "scanf", "stdin",
	"pthread_create", "pthread_cond_*wait", "pthread_mutex_lock", "sem_*wait", "thrd_*", "cnd_*wait", "mtx_lock",
	"emscripten_sleep*",
	"SDL_CreateThread*", "SDL1_CreateThread", "SDL_LockMutex", "SDL_CondWait*", "SDL_SemWait*", "SDL_AtomicLock",
	"_ZNSt*3cinE", "_ZNSt*5mutex4lockEv", "_ZNSt*11this_thread*", "_ZNSt*18condition_variable*",
}

// needsBackgroundThread reports whether SDL's own waits may be too few, or the wrong place, to run a program's callbacks.
// Other programs are spared the cost of threads.
func needsBackgroundThread(found *symbols) bool {
	if !found.refersTo(backgroundUsers...) {
		return false
	}
	for name := range found.undefined {
		if foreignWaits.match(name) {
			return true
		}
	}
	return false
}
