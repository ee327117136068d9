package vm_test

import (
	"fmt"
	"log"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/vm"
)

// adder is the module (func (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1))).
const adder = "\x00asm\x01\x00\x00\x00" +
	"\x01\x07\x01\x60\x02\x7f\x7f\x01\x7f" + // types
	"\x03\x02\x01\x00" + // functions
	"\x0a\x09\x01\x07\x00\x20\x00\x20\x01\x6a\x0b" // code

// The VM can run a module by itself. Package emterp adds imports, memory, compiled code and snapshots.
func Example() {
	module, err := bytecode.ParseModule([]byte(adder))
	if err != nil {
		log.Fatal(err)
	}
	store, err := vm.NewStore(module, nil, nil) // it has no memory, tables or imported globals
	if err != nil {
		log.Fatal(err)
	}
	machine := vm.NewMachine(vm.NewImage(module, bytecode.CompileAll(module, []uint32{0})), store)
	machine.Budget = 100
	if err := machine.Reserve(2); err != nil {
		log.Fatal(err)
	}
	copy(machine.Results(), []uint64{40, 2})
	if _, err := machine.Enter(0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(machine.Run() == vm.Returned, uint32(machine.Results()[0]))
	// Output: true 42
}
