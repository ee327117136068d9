#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

#define RETURNED -1
#define FAULTED -2
#define SIGURG 23

// HEADER turns an address on a stack into that of the stack's header.
#define HEADER(r) ORR $(const_regionSize-1), r; SUB $(const_headerSize-1), r

// TO_GO goes on in run, with the header in R0. Machine code leaves g alone.
#define TO_GO MOVD header_goFP(R0), R29; MOVD header_goSP(R0), R1; MOVD R1, RSP; MOVD header_goPC(R0), R30

// Go cannot walk through a function that writes RSP, so run leaves that to the others.
TEXT ·run(SB), 0, $32-16
	NO_LOCAL_POINTERS
	MOVD h+0(FP), R0
	CALL start<>(SB)

	// Every exit comes here, with the header in R0.
	MOVD  header_exit(R0), R1
	TBNZ  $63, R1, done
	MOVD  s+8(FP), R0
	MOVD  R0, 8(RSP)
	CALL  ·serve(SB)
	MOVBU 16(RSP), R0
	CBZ   R0, done
	MOVD  h+0(FP), R0
	MOVD  $resume<>(SB), R1
	JMP   (R1)

done:
	RET

TEXT start<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD R30, header_goPC(R0)
	MOVD RSP, R1
	MOVD R1, header_goSP(R0)
	MOVD R29, header_goFP(R0)
	MOVD header_entry(R0), R3
	MOVD header_memory(R0), R2
	MOVD header_values(R0), R1
	MOVD header_argument(R0), R0
	MOVD R1, RSP
	CALL (R3)
	MOVD RSP, R0
	HEADER(R0)
	MOVD $RETURNED, R1
	MOVD R1, header_exit(R0)
	TO_GO
	RET

// exit is called by machine code, with a code in R0 and values in R1. The registers that C's convention
// preserves wait beneath the stack pointer, where no signal writes: Go's handlers have a stack of their own.
TEXT exit<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD  RSP, R2
	STP   (R19, R20), -16(R2)
	STP   (R21, R22), -32(R2)
	STP   (R23, R24), -48(R2)
	STP   (R25, R26), -64(R2)
	MOVD  R27, -72(R2)
	FSTPD (F8, F9), -96(R2)
	FSTPD (F10, F11), -112(R2)
	FSTPD (F12, F13), -128(R2)
	FSTPD (F14, F15), -144(R2)
	MOVD  R0, R3
	MOVD  R2, R0
	HEADER(R0)
	MOVD  R3, header_exit(R0)
	MOVD  R1, header_exitValues(R0)
	MOVD  R30, header_pc(R0)
	MOVD  R2, header_sp(R0)
	MOVD  R29, header_fp(R0)
	TO_GO
	MOVD  R30, R1
	JMP   (R1)

// resume returns from exit. Go's stack may have moved meanwhile.
TEXT resume<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD  RSP, R1
	MOVD  R1, header_goSP(R0)
	MOVD  R29, header_goFP(R0)
	MOVD  header_sp(R0), R2
	LDP   -16(R2), (R19, R20)
	LDP   -32(R2), (R21, R22)
	LDP   -48(R2), (R23, R24)
	LDP   -64(R2), (R25, R26)
	MOVD  -72(R2), R27
	FLDPD -96(R2), (F8, F9)
	FLDPD -112(R2), (F10, F11)
	FLDPD -128(R2), (F12, F13)
	FLDPD -144(R2), (F14, F15)
	MOVD  header_fp(R0), R29
	MOVD  header_pc(R0), R30
	MOVD  R2, RSP
	RET

// fault is where the handler sends code that has faulted.
TEXT fault<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD RSP, R0
	HEADER(R0)
	MOVD $FAULTED, R1
	MOVD R1, header_exit(R0)
	TO_GO
	RET

// Offsets in siginfo_t and ucontext_t.
#define INFO_CODE 8
#define INFO_ADDRESS 16
#define SAVED_FP 416
#define SAVED_SP 432
#define SAVED_PC 440

// handler has the signal in R0, its information in R1 and the interrupted context in R2. The kernel
// restores every register afterwards.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD SAVED_PC(R2), R3
	MOVD $·arenaStart(SB), R4
	MOVD (R4), R4
	SUB  R4, R3, R4
	MOVD $const_arenaSize, R5
	CMP  R5, R4
	BHS  pass
	MOVD SAVED_SP(R2), R5
	MOVD R5, R6
	HEADER(R6)
	CMPW $SIGURG, R0
	BEQ  preempt
	MOVW INFO_CODE(R1), R4 // a signal that another process sent is no fault
	CMPW $0, R4
	BLE  pass
	MOVD R3, header_pc(R6)
	MOVD R5, header_sp(R6)
	MOVD SAVED_FP(R2), R4
	MOVD R4, header_fp(R6)
	MOVD INFO_ADDRESS(R1), R4
	MOVD R4, header_faultAddress(R6)
	MOVD $fault<>(SB), R4
	MOVD R4, SAVED_PC(R2)
	RET

preempt:
	MOVD header_ticks(R6), R4
	CBZ  R4, pass
	MOVD $-1, R5
	MOVD R5, (R4)

pass:
	MOVWU R0, R5
	MOVD  $·previous(SB), R4
	MOVD  (R4)(R5<<3), R4
	JMP   (R4)

TEXT ·addresses(SB), NOSPLIT, $0-16
	MOVD $exit<>(SB), R0
	MOVD R0, exit+0(FP)
	MOVD $handler<>(SB), R0
	MOVD R0, handler+8(FP)
	RET
