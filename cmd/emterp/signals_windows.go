package main

import (
	"os"

	"github.com/emterp/emterp/emterp"
)

var otherSignals map[os.Signal]emterp.Signal
