package toolchain

import "slices"

// glPrefixes begin the names of OpenGL's functions, and not glob's.
var glPrefixes = []string{"glA", "glB", "glC", "glD", "glE", "glF", "glG", "glH", "glI", "glL", "glP", "glR", "glS", "glT", "glU", "glV"}

// glesLibrary is OpenGL ES 2. It makes a program need a browser, so it is linked only if the program uses it.
const glesLibrary = "GLESv2"

// glesFlag is the linker's argument for -lGLESv2. It brings the library in though no call names a function of it.
const glesFlag = "--undefined=glGetError"

// withGLESIfLookedUp keeps glesFlag only for a program that may find its functions through SDL_GL_GetProcAddress.
func withGLESIfLookedUp(inputs []linkInput, found *symbols) []linkInput {
	isFlag := func(input linkInput) bool { return input.arg == glesFlag }
	if found.undefined["SDL_GL_GetProcAddress"] && slices.ContainsFunc(inputs, isFlag) {
		found.undefined["glGetError"] = true
		return inputs
	}
	return slices.DeleteFunc(inputs, isFlag)
}
