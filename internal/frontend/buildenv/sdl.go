package buildenv

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// sdlPackage is a version of SDL, or one of its companions.
type sdlPackage struct {
	library, pkgConfigName string
	// header defines the version, in macros that begin with macroPrefix.
	header, macroPrefix string
}

var (
	sdl1 = sdlPackage{"SDL", "sdl", "SDL/SDL_version.h", "SDL_"}
	sdl2 = sdlPackage{"SDL2", "sdl2", "SDL2/SDL_version.h", "SDL_"}

	sdlPackages = []sdlPackage{
		sdl1,
		{"SDL_image", "SDL_image", "SDL/SDL_image.h", "SDL_IMAGE_"},
		{"SDL_mixer", "SDL_mixer", "SDL/SDL_mixer.h", "SDL_MIXER_"},
		{"SDL_ttf", "SDL_ttf", "SDL/SDL_ttf.h", "SDL_TTF_"},
		sdl2,
		{"SDL2_image", "SDL2_image", "SDL2/SDL_image.h", "SDL_IMAGE_"},
		{"SDL2_mixer", "SDL2_mixer", "SDL2/SDL_mixer.h", "SDL_MIXER_"},
		{"SDL2_ttf", "SDL2_ttf", "SDL2/SDL_ttf.h", "SDL_TTF_"},
	}
)

func (p sdlPackage) version() string {
	header, _ := fs.ReadFile(toolchain.Headers(), p.header) // it is embedded
	return versionIn(header, p.macroPrefix+"MAJOR_VERSION", p.macroPrefix+"MINOR_VERSION", p.macroPrefix+"PATCHLEVEL")
}

func (p sdlPackage) isOld() bool { return path.Dir(p.header) == "SDL" }

// cflags are those of a native build, which programs rely on. The compiler does not read the folder
// in system, but takes it as the choice of SDL 1.2.
func (p sdlPackage) cflags(system string) string {
	if p.isOld() {
		return "-I" + system + "/include/SDL -D_GNU_SOURCE=1 -D_REENTRANT"
	}
	return "-D_REENTRANT"
}

// configTool is sdl-config or sdl2-config.
func (b *Build) configTool(p sdlPackage) tool {
	name := p.pkgConfigName + "-config"
	script := `for flag; do
  case $flag in
    --version) echo ` + p.version() + ` ;;
    --cflags) echo ` + p.cflags("/usr") + ` ;;
    --libs | --static-libs) echo -l` + p.library + ` ;;
    --prefix | --exec-prefix) echo ` + quote(b.system("")) + ` ;;
    --prefix=* | --exec-prefix=*) ;;
    *) echo "` + name + `: unknown flag $flag" >&2; exit 1 ;;
  esac
done`
	return tool{name, p.library + "_CONFIG", []string{name}, script}
}

// writeCMakePackages fills in one of the files of cmake/packages for SDL 2 and each of its companions.
// CMake finds SDL 1.2 with modules of its own.
func (b *Build) writeCMakePackages(file, template string) (err error) {
	for _, p := range sdlPackages {
		if !p.isOld() {
			values := strings.NewReplacer("@NAME@", p.library, "@UPPER@", strings.ToUpper(p.library), "@VERSION@", p.version())
			err = errors.Join(err, b.writeSystem("lib/cmake/"+p.library+"/"+p.library+file, values.Replace(template)))
		}
	}
	return err
}
