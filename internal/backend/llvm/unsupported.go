//go:build !linux || !(amd64 || arm64)

package llvm

import (
	"context"
	"fmt"
	"runtime"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm/image"
	"github.com/emterp/emterp/internal/plan"
)

var errSystem = fmt.Errorf("it runs on Linux with amd64 or arm64, and this is %s with %s", runtime.GOOS, runtime.GOARCH)

// Supported says why this process cannot run the back end's code.
func Supported() error { return errSystem }

// Installed reports whether there seems to be a compiler.
func Installed() bool { return false }

// Compile implements [backend.Backend].
func (Backend) Compile(context.Context, *plan.Plan) (backend.Code, error) {
	return nil, unable(errSystem)
}

// Load implements [backend.Backend].
func (Backend) Load(*plan.Plan) (backend.Code, error) { return nil, unable(errSystem) }

func (Backend) compileWhole(context.Context, *plan.Plan) (*image.Image, error) {
	return nil, unable(errSystem)
}

func loadWhole(*plan.Plan, *image.Image) (backend.Code, error) { return nil, unable(errSystem) }
