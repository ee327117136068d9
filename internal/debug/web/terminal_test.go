package web

import (
	"testing"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser/browsertest"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestTerminalInBrowsers(t *testing.T) {
	s := serve(t, compile(t, "testdata/terminal.c"), Options{Name: "terminal.c"})
	browsertest.Run(t, "testdata/terminal.test.mjs", t.TempDir(), "TERMINAL="+s.URL())
}

func TestTheEnvironmentSizesTheConsole(t *testing.T) {
	source := testkit.File(t, "size.c", `#include <stdio.h>
#include <sys/ioctl.h>
int main(void) { struct winsize size; ioctl(2, TIOCGWINSZ, &size); printf("%d by %d.", size.ws_col, size.ws_row); }`)
	options := Options{Config: emterp.Config{Env: []string{"COLUMNS=9999", "LINES=101", "LINES=none"}}}
	connect(t, serve(t, compile(t, source), options)).untilPrinted("300 by 100.")
}
