package parse

import (
	"fmt"
	"strings"
)

// treatment is what the pre-pass does with a keyword. One that is in no list is an error.
type treatment byte

const (
	refuse treatment = iota
	keep
	keepInstruction
	keepOperator // an instruction that may also begin a constant expression
	drop
	dropWithArguments // and what follows it in parentheses
)

// The dropped words are promises that only an optimiser can use, or matter only on other targets.
var keywords = func() map[string]treatment {
	table := map[string]treatment{}
	for t, words := range map[treatment]string{
		keep: `source_filename target datalayout triple type opaque global constant alias declare define attributes section
			private internal available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak external
			default hidden protected signext zeroext byval returns_twice
			void label float double fp128 x ... true false null undef poison zeroinitializer blockaddress to
			volatile atomic unordered monotonic acquire release acq_rel seq_cst xchg nand max min umax umin inbounds
			eq ne ugt uge ult ule sgt sge slt sle oeq ogt oge olt ole one ord ueq une uno`,
		keepInstruction: `ret br switch indirectbr unreachable alloca load store fence cmpxchg atomicrmw phi freeze call va_arg`,
		keepOperator: `fneg add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor icmp fcmp select
			trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast getelementptr
			extractvalue insertvalue extractelement insertelement shufflevector`,
		drop: `dso_local dso_preemptable unnamed_addr local_unnamed_addr externally_initialized
			ccc fastcc coldcc preserve_mostcc preserve_allcc tail notail
			nuw nsw nusw exact nneg disjoint samesign fast nnan ninf nsz arcp contract afn reassoc
			noundef nonnull noalias nocapture nofree readnone readonly writeonly returned immarg inreg nest
			writable dead_on_unwind dead_on_return allocptr allocalign noext
			alwaysinline argmemonly builtin cold convergent disable_sanitizer_instrumentation fn_ret_thunk_extern hot
			inaccessiblememonly inaccessiblemem_or_argmemonly inlinehint jumptable minsize mustprogress nobuiltin nocallback
			nocf_check nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat noinline nomerge nonlazybind
			noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid
			optdebug optforfuzzing optnone optsize skipprofile speculatable ssp sspreq sspstrong strictfp willreturn`,
		dropWithArguments: `thread_local comdat syncscope inrange sret byref elementtype dereferenceable dereferenceable_or_null
			range nofpclass captures initializes memory allocsize allockind uwtable vscale_range`,
	} {
		for w := range strings.FieldsSeq(words) {
			table[w] = t
		}
	}
	return table
}()

func refusal(w string) error {
	switch w {
	case "invoke", "landingpad", "resume", "personality", "catchswitch", "catchpad", "cleanuppad":
		return fmt.Errorf("%s is not supported, nor are exceptions: compile with -fno-exceptions", w)
	case "asm", "module", "callbr":
		return fmt.Errorf("%s is not supported, nor is inline assembly", w)
	}
	return fmt.Errorf("the keyword %.40q is not supported", w)
}

// debugFields lists the metadata nodes, and their fields, that give instructions their lines.
var debugFields = map[string]string{
	"!DILocation":         " line: column: scope: ",
	"!DISubprogram":       " name: file: line: scopeLine: ",
	"!DILexicalBlock":     " file: ",
	"!DILexicalBlockFile": " file: ",
	"!DIFile":             " filename: directory: ",
}
