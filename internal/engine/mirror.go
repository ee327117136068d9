package engine

import (
	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/internal/native"
)

// mirrorTable copies part of a table to wazero, whose own copy serves call_indirect in compiled code.
func (in *Instance) mirrorTable(table, start, count uint32) {
	c, refs := &in.compiled, in.store.Tables[table]
	if len(c.modules) == 0 || !in.build.generated.Mirrored[table] {
		return
	}
	if growth := uint32(len(refs)) - c.tableSizes[table]; growth > 0 {
		in.callHelper(native.Name(native.ExtendName, int(table)), []uint64{uint64(growth)})
		c.tableSizes[table] += growth
	}
	name, args := native.Name(native.PutName, int(table)), make([]uint64, 3)
	for at, end := start, start+count; at < end; {
		first, ref := at, refs[at]
		for at < end && refs[at] == ref {
			at++
		}
		args[0], args[1], args[2] = uint64(first), uint64(in.build.generated.Referable[ref-1]), uint64(at-first)
		in.callHelper(name, args)
	}
}

func (in *Instance) callHelper(name string, args []uint64) {
	pool := in.callPool()
	if pool.helpers[name] == nil {
		if pool.helpers == nil {
			pool.helpers = map[string]api.Function{}
		}
		pool.helpers[name] = in.compiled.modules[0].ExportedFunction(name)
	}
	// The store has checked the same operation, so this one cannot trap.
	_ = pool.helpers[name].CallWithStack((*callContext)(in), args)
}
