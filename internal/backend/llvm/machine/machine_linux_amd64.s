#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

#define RETURNED -1
#define FAULTED -2
#define SIGURG 23

// HEADER turns an address on a stack into that of the stack's header.
#define HEADER(r) ORQ $(const_regionSize-1), r; SUBQ $(const_headerSize-1), r

// SET_SEGMENT points GS at the memory of the header in AX. The goroutine may have changed threads.
#define SET_SEGMENT MOVQ header_memory(AX), DX; RDGSBASEQ CX; CMPQ CX, DX; JEQ 2(PC); WRGSBASEQ DX

// Go cannot walk through a function that writes SP, so run leaves that to the others. Calls and
// returns stay paired throughout, which keeps the processor's predictions right.
TEXT ·run(SB), 0, $16-16
	NO_LOCAL_POINTERS
	MOVQ h+0(FP), AX
	CALL start<>(SB)

	// Every exit comes here, with the header in AX.
	CMPQ header_exit(AX), $0
	JLT  done
	MOVQ s+8(FP), AX
	MOVQ AX, 0(SP)
	CALL ·serve(SB)
	CMPB 8(SP), $0
	JEQ  done
	MOVQ h+0(FP), AX
	LEAQ resume<>(SB), CX
	JMP  CX

done:
	RET

TEXT start<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ 0(SP), CX
	MOVQ CX, header_goPC(AX)
	LEAQ 8(SP), CX
	MOVQ CX, header_goSP(AX)
	MOVQ BP, header_goFP(AX)
	SET_SEGMENT
	MOVQ header_argument(AX), DI
	MOVQ header_values(AX), SI
	MOVQ header_entry(AX), CX
	MOVQ SI, SP
	CALL CX
	MOVQ SP, AX
	HEADER(AX)
	MOVQ $RETURNED, header_exit(AX)
	MOVQ header_goFP(AX), BP
	MOVQ header_goSP(AX), CX
	SUBQ $8, CX
	MOVQ CX, SP
	MOVQ header_goPC(AX), CX
	MOVQ CX, 0(SP)
	RET

// exit is called by machine code, with a code in DI and values in SI. The registers that C's convention
// preserves wait beneath the stack pointer, where no signal writes: Go's handlers have a stack of their own.
TEXT exit<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ SP, CX
	MOVQ BX, -8(CX)
	MOVQ BP, -16(CX)
	MOVQ R12, -24(CX)
	MOVQ R13, -32(CX)
	MOVQ R14, -40(CX)
	MOVQ R15, -48(CX)
	MOVQ CX, AX
	HEADER(AX)
	MOVQ DI, header_exit(AX)
	MOVQ SI, header_exitValues(AX)
	MOVQ 0(CX), DX
	MOVQ DX, header_pc(AX)
	ADDQ $8, CX
	MOVQ CX, header_sp(AX)
	MOVQ header_goFP(AX), BP
	MOVQ header_goSP(AX), SP
	MOVQ header_goPC(AX), CX
	JMP  CX

// resume returns from exit. Go's stack may have moved meanwhile.
TEXT resume<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ SP, header_goSP(AX)
	MOVQ BP, header_goFP(AX)
	SET_SEGMENT
	MOVQ header_sp(AX), CX
	SUBQ $8, CX
	MOVQ -8(CX), BX
	MOVQ -16(CX), BP
	MOVQ -24(CX), R12
	MOVQ -32(CX), R13
	MOVQ -40(CX), R14
	MOVQ -48(CX), R15
	MOVQ CX, SP
	RET

// fault is where the handler sends code that has faulted.
TEXT fault<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ SP, AX
	HEADER(AX)
	MOVQ $FAULTED, header_exit(AX)
	MOVQ BP, header_fp(AX)
	MOVQ header_goFP(AX), BP
	MOVQ header_goSP(AX), SP
	MOVQ header_goPC(AX), CX
	JMP  CX

// Offsets in siginfo_t and ucontext_t.
#define INFO_CODE 8
#define INFO_ADDRESS 16
#define SAVED_SP 160
#define SAVED_PC 168

// handler has the signal in DI, its information in SI and the interrupted context in DX.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ SAVED_PC(DX), R8
	MOVQ R8, AX
	SUBQ ·arenaStart(SB), AX
	MOVQ $const_arenaSize, CX
	CMPQ AX, CX
	JAE  pass
	MOVQ SAVED_SP(DX), R9
	MOVQ R9, AX
	HEADER(AX)
	CMPL DI, $SIGURG
	JEQ  preempt
	CMPL INFO_CODE(SI), $0 // a signal that another process sent is no fault
	JLE  pass
	MOVQ R8, header_pc(AX)
	MOVQ R9, header_sp(AX)
	MOVQ INFO_ADDRESS(SI), CX
	MOVQ CX, header_faultAddress(AX)
	LEAQ fault<>(SB), CX
	MOVQ CX, SAVED_PC(DX)
	RET

preempt:
	MOVQ  header_ticks(AX), CX
	TESTQ CX, CX
	JEQ   pass
	MOVQ  $-1, (CX)

pass:
	MOVL DI, CX
	LEAQ ·previous(SB), AX
	MOVQ (AX)(CX*8), AX
	JMP  AX

TEXT ·addresses(SB), NOSPLIT, $0-16
	LEAQ exit<>(SB), AX
	MOVQ AX, exit+0(FP)
	LEAQ handler<>(SB), AX
	MOVQ AX, handler+8(FP)
	RET
