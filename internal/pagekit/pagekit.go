// Package pagekit has the JavaScript that the debugger's page and the static page share: input and sound.
package pagekit

import "embed"

// Files has the folder shared, which each page imports as if it stood among its own files.
//
//go:embed shared/*.js
var Files embed.FS
