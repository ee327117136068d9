package optable

import "fmt"

// enter is the end of both calls. Anything but a plain call into bytecode is left to Machine.Run.
const enter = `budget -= int64(fuel)
callee := (*entry)(unsafe.Add(m.entries, uintptr(f)*unsafe.Sizeof(entry{})))
base := (*record)(top).base + slot*8
if callee.code == nil || uint64(base)+callee.frameBytes > m.slotBytes || top == m.lastRecord {
	m.Callee = f
	EXIT(Calls)
}
(*record)(top).pc = uintptr(NEXT)
top = unsafe.Add(top, unsafe.Sizeof(record{}))
(*record)(top).base, (*record)(top).fn, (*record)(top).mark = base, f, 0
pc, fp = callee.code, unsafe.Add(fp, uintptr(slot)*8)
if budget < 0 { goto expired }`

const leave = `budget -= int64(fuel)
top = unsafe.Add(top, -int(unsafe.Sizeof(record{})))
pc, fp = *(*unsafe.Pointer)(top), unsafe.Add(m.slotBase, (*record)(top).base)`

const lookUp = `refs := m.store.Tables[table]
if uint(i) >= uint(len(refs)) { TRAP(UndefinedElement) }
f := refs[i] - 1
if f == ^uint32(0) { TRAP(NullElement) }
if *(*uint32)(unsafe.Add(m.typeIDs, uintptr(f)*4)) != want { m.Callee, m.calledAs = f, want; TRAP(SignatureMismatch) }
`

func (t *table) control() {
	t.add("unreachable", "", "TRAP(Unreachable)").Ends = true
	t.add("br", "to:Jump", "JUMP(to)").Ends = true
	t.add("br_z", "a:uint32 to:Jump", "if a == 0 { JUMP(to) }")
	t.add("br_nz", "a:uint32 to:Jump", "if a != 0 { JUMP(to) }")
	t.add("br_table", "a:uint32 last:Count", `target := (*[2]int32)(unsafe.Add(NEXT, uintptr(min(a, last))*8))
		pc = unsafe.Add(HERE, int(target[0])*4)
		if budget -= int64(target[1]); budget < 0 { goto expired }`).Ends = true
	t.add("loop", "fuel:Fuel", "if budget -= int64(fuel); budget < 0 { EXIT(Expired) }")
	t.add("call", "f:Function fuel:Fuel slot:Base", enter).Leaves = true
	t.add("call_indirect", "i:uint32 table:Table want:Type fuel:Fuel slot:Base", lookUp+enter).Leaves = true
	t.add("return", "fuel:Fuel", leave).Ends = true
	t.add("return_value", "a:uint64 fuel:Fuel", "*(*uint64)(fp) = a\n"+leave).Ends = true
	t.add("copy", "d:uint64 a:uint64", "d = a")
	t.add("const", "d:uint64 b:#uint64", "d = b")
	t.add("const64", "d:uint64 b:Imm64", "d = b")
	t.add("select", "d:uint64 a:uint64 b:uint64 c:uint32", "d = b; if c != 0 { d = a }")
	t.add("global.get", "d:uint64 g:Global", "d = *(*uint64)(unsafe.Add(m.globals, uintptr(g)*8))")
	t.add("global.set", "a:uint64 g:Global", "*(*uint64)(unsafe.Add(m.globals, uintptr(g)*8)) = a")
	t.add("zero", "slot:Base n:Count", "for i := slot + n; i > slot; i-- { *(*uint64)(unsafe.Add(fp, uintptr(i-1)*8)) = 0 }")
}

// access adds an op that reads or writes size bytes, and its form for a constant address.
func (t *table) access(name, before, after, body string, size int, from []string) *Op {
	op := t.add(name, before+" a:uint32 "+after+" end:Offset", body, from...)
	absolute := t.add(name+"_abs", before+" "+after+" end:Offset", "const a = 0\n"+body)
	op.Size, absolute.Size = size, size
	return op
}

// memory relies on the upper half of a register that holds an i32 or f32 being undefined.
func (t *table) memory() {
	load := func(name, as string, size int, from ...string) {
		body := fmt.Sprintf("d = uint64(*(*%s)(MEMORY))", as)
		t.access(name, "d:uint64", "", body, size, from)
		t.add(name+"_plus", "d:uint64 a:uint32 b:#uint32", "a += b\nconst end = "+fmt.Sprint(size)+"\n"+body).Size = size
		t.add(name+"_indexed", "d:uint64 a:uint32 b:uint32", "a += b\nconst end = "+fmt.Sprint(size)+"\n"+body).Size = size
	}
	load("load32", "uint32", 4, "i32.load", "f32.load", "i64.load32_u")
	load("load64", "uint64", 8, "i64.load", "f64.load")
	load("load8_u", "uint8", 1, "i32.load8_u", "i64.load8_u")
	load("load8_s", "int8", 1, "i32.load8_s", "i64.load8_s")
	load("load16_u", "uint16", 2, "i32.load16_u", "i64.load16_u")
	load("load16_s", "int16", 2, "i32.load16_s", "i64.load16_s")
	load("load32_s", "int32", 4, "i64.load32_s")
	store := func(bits int, from ...string) {
		as := fmt.Sprint("uint", bits)
		t.withImm(t.access(fmt.Sprint("store", bits), "", "b:"+as, "*(*"+as+")(MEMORY) = b", bits/8, from))
	}
	store(32, "i32.store", "f32.store", "i64.store32")
	store(64, "i64.store", "f64.store")
	store(8, "i32.store8", "i64.store8")
	store(16, "i32.store16", "i64.store16")
}

// store holds what is rare: the ops on whole memories and tables, and those of the debugger.
func (t *table) store() {
	slow := func(name, operands, body string) { t.add(name, operands, body, name).Slow = true }
	bulk := func(name, immediates, call string) {
		slow(name, "a:uint32 b:uint32 n:uint32 "+immediates,
			"m.Budget -= BulkFuel(n)\nif err := m.store."+call+"; err != nil { return err }")
	}
	slow("memory.size", "d:uint32", "d = uint32(len(m.store.Memory) >> 16)")
	slow("memory.grow", "d:uint32 a:uint32", "d = m.store.GrowMemory(a)")
	bulk("memory.copy", "", "CopyMemory(a, b, n)")
	bulk("memory.fill", "", "FillMemory(a, byte(b), n)")
	bulk("memory.init", "segment:Data", "InitMemory(segment, a, b, n)")
	bulk("table.copy", "to:Table from:Table", "CopyTable(to, from, a, b, n)")
	bulk("table.fill", "table:Table", "FillTable(table, a, b, n)")
	bulk("table.init", "segment:Elem table:Table", "InitTable(segment, table, a, b, n)")
	slow("data.drop", "segment:Data", "m.store.DroppedData[segment] = true")
	slow("elem.drop", "segment:Elem", "m.store.DroppedElems[segment] = true")
	slow("table.size", "d:uint32 table:Table", "d = uint32(len(m.store.Tables[table]))")
	slow("table.grow", "d:uint32 a:uint32 n:uint32 table:Table", "d = m.store.GrowTable(table, a, n)")
	slow("table.get", "d:uint32 a:uint32 table:Table", "var err error\nif d, err = m.store.TableGet(table, a); err != nil { return err }")
	slow("table.set", "a:uint32 b:uint32 table:Table", "if err := m.store.FillTable(table, a, b, 1); err != nil { return err }")
	t.add("move", "to:Base from:Base n:Count", "slots := m.frameSlots()\ncopy(slots[to:to+n], slots[from:])").Slow = true
	t.add("exit", "", "pc, m.event = HERE, Returned\ngoto save").Ends = true
	t.add("charge", "fuel:Fuel", "budget -= int64(fuel)")
	t.add("stop", "", "pc, m.event = HERE, Stopped\ngoto save").Leaves = true
}

// farAddress adds an offset that is too large for an access to hold. An address that saturates is out of bounds.
func (t *table) farAddress() {
	t.add("far_address", "d:uint32 a:uint32 offset:Count", "d = uint32(min(uint64(a)+uint64(offset), 1<<32-1))").Slow = true
}
