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
	old := c.tableSizes[table]
	if growth := uint32(len(refs)) - old; growth > 0 {
		in.callHelper(native.Name(native.ExtendName, int(table)), []uint64{uint64(growth)})
		c.tableSizes[table] += growth
	}
	name, args := native.Name(native.PutName, int(table)), make([]uint64, 2)
	for i, ref := range refs[start : start+count] {
		if ref == 0 && start >= old {
			continue // new elements are null
		}
		args[0], args[1] = uint64(start)+uint64(i), uint64(in.build.generated.Referable[ref-1])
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
