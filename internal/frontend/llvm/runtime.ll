; What a program needs from libc and compiler-rt when it is linked without them.

declare void @__wasm_call_ctors()
declare void @__emterp_call_dtors()
declare i32 @__main_argc_argv(i32, ptr)
declare i32 @__emterp_args_sizes_get(ptr, ptr) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="args_sizes_get"
declare i32 @__emterp_args_get(ptr, ptr) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="args_get"
declare void @__emterp_proc_exit(i32) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="proc_exit"
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare i128 @llvm.ctlz.i128(i128, i1)
declare i128 @llvm.abs.i128(i128, i1)
declare double @llvm.fabs.f64(double)

define hidden void @_start() {
  call void @__wasm_call_ctors()
  %status = call i32 @__main_void()
  call void @__emterp_call_dtors()
  %failed = icmp ne i32 %status, 0
  br i1 %failed, label %exit, label %done
exit:
  call void @__emterp_proc_exit(i32 %status)
  unreachable
done:
  ret void
}

define hidden void @_initialize() {
  call void @__wasm_call_ctors()
  ret void
}

define hidden i32 @__main_void() {
  %countAt = alloca i32
  %sizeAt = alloca i32
  call i32 @__emterp_args_sizes_get(ptr %countAt, ptr %sizeAt)
  %count = load i32, ptr %countAt
  %size = load i32, ptr %sizeAt
  %slots = add i32 %count, 1
  %argv = alloca ptr, i32 %slots
  %text = alloca i8, i32 %size
  call i32 @__emterp_args_get(ptr %argv, ptr %text)
  %last = getelementptr ptr, ptr %argv, i32 %count
  store ptr null, ptr %last
  %status = call i32 @__main_argc_argv(i32 %count, ptr %argv)
  ret i32 %status
}

define hidden ptr @memmove(ptr %to, ptr %from, i32 %size) {
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %size, i1 false)
  ret ptr %to
}

define hidden ptr @memcpy(ptr %to, ptr %from, i32 %size) {
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %size, i1 false)
  ret ptr %to
}

define hidden ptr @memset(ptr %to, i32 %value, i32 %size) {
  %byte = trunc i32 %value to i8
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 %size, i1 false)
  ret ptr %to
}

; Long division, one bit of the quotient a turn. The short way also traps on a zero divisor.
define internal { i128, i128 } @divide(i128 %a, i128 %b) {
  %both = or i128 %a, %b
  %fits = icmp ult i128 %both, 18446744073709551616
  %zero = icmp eq i128 %b, 0
  %easy = or i1 %fits, %zero
  br i1 %easy, label %short, label %long
short:
  %a64 = trunc i128 %a to i64
  %b64 = trunc i128 %b to i64
  %q64 = udiv i64 %a64, %b64
  %r64 = urem i64 %a64, %b64
  %q128 = zext i64 %q64 to i128
  %r128 = zext i64 %r64 to i128
  br label %done
long:
  %less = icmp ult i128 %a, %b
  br i1 %less, label %done, label %prepare
prepare:
  %aZeros = call i128 @llvm.ctlz.i128(i128 %a, i1 false)
  %bZeros = call i128 @llvm.ctlz.i128(i128 %b, i1 false)
  %distance = sub i128 %bZeros, %aZeros
  %aligned = shl i128 %b, %distance
  %turns = trunc i128 %distance to i32
  br label %turn
turn:
  %left = phi i32 [ %turns, %prepare ], [ %leftNext, %turn ]
  %d = phi i128 [ %aligned, %prepare ], [ %dNext, %turn ]
  %q = phi i128 [ 0, %prepare ], [ %qNext, %turn ]
  %r = phi i128 [ %a, %prepare ], [ %rNext, %turn ]
  %goes = icmp uge i128 %r, %d
  %reduced = sub i128 %r, %d
  %rNext = select i1 %goes, i128 %reduced, i128 %r
  %bit = zext i1 %goes to i128
  %doubled = shl i128 %q, 1
  %qNext = or i128 %doubled, %bit
  %dNext = lshr i128 %d, 1
  %leftNext = sub i32 %left, 1
  %more = icmp sge i32 %leftNext, 0
  br i1 %more, label %turn, label %done
done:
  %quotient = phi i128 [ %q128, %short ], [ 0, %long ], [ %qNext, %turn ]
  %remainder = phi i128 [ %r128, %short ], [ %a, %long ], [ %rNext, %turn ]
  %half = insertvalue { i128, i128 } undef, i128 %quotient, 0
  %pair = insertvalue { i128, i128 } %half, i128 %remainder, 1
  ret { i128, i128 } %pair
}

define hidden i128 @__udivti3(i128 %a, i128 %b) {
  %pair = call { i128, i128 } @divide(i128 %a, i128 %b)
  %quotient = extractvalue { i128, i128 } %pair, 0
  ret i128 %quotient
}

define hidden i128 @__umodti3(i128 %a, i128 %b) {
  %pair = call { i128, i128 } @divide(i128 %a, i128 %b)
  %remainder = extractvalue { i128, i128 } %pair, 1
  ret i128 %remainder
}

define internal i128 @negateIf(i1 %negative, i128 %a) {
  %negated = sub i128 0, %a
  %result = select i1 %negative, i128 %negated, i128 %a
  ret i128 %result
}

define hidden i128 @__divti3(i128 %a, i128 %b) {
  %x = call i128 @llvm.abs.i128(i128 %a, i1 false)
  %y = call i128 @llvm.abs.i128(i128 %b, i1 false)
  %size = call i128 @__udivti3(i128 %x, i128 %y)
  %signs = xor i128 %a, %b
  %negative = icmp slt i128 %signs, 0
  %result = call i128 @negateIf(i1 %negative, i128 %size)
  ret i128 %result
}

define hidden i128 @__modti3(i128 %a, i128 %b) {
  %x = call i128 @llvm.abs.i128(i128 %a, i1 false)
  %y = call i128 @llvm.abs.i128(i128 %b, i1 false)
  %size = call i128 @__umodti3(i128 %x, i128 %y)
  %negative = icmp slt i128 %a, 0
  %result = call i128 @negateIf(i1 %negative, i128 %size)
  ret i128 %result
}

; The top 64 bits and a power of two to scale them by. A set lowest bit stands for whatever was cut
; off, so that converting them rounds once and rightly.
define internal { i64, double } @shorten(i128 %a) {
  %high = or i128 %a, 9223372036854775808
  %zeros = call i128 @llvm.ctlz.i128(i128 %high, i1 false)
  %cut = sub i128 64, %zeros
  %top = lshr i128 %a, %cut
  %back = shl i128 %top, %cut
  %inexact = icmp ne i128 %back, %a
  %sticky = zext i1 %inexact to i64
  %top64 = trunc i128 %top to i64
  %bits = or i64 %top64, %sticky
  %cut64 = trunc i128 %cut to i64
  %exponent = add i64 %cut64, 1023
  %scaleBits = shl i64 %exponent, 52
  %scale = bitcast i64 %scaleBits to double
  %half = insertvalue { i64, double } undef, i64 %bits, 0
  %pair = insertvalue { i64, double } %half, double %scale, 1
  ret { i64, double } %pair
}

define hidden double @__floatuntidf(i128 %a) {
  %pair = call { i64, double } @shorten(i128 %a)
  %bits = extractvalue { i64, double } %pair, 0
  %scale = extractvalue { i64, double } %pair, 1
  %rounded = uitofp i64 %bits to double
  %result = fmul double %rounded, %scale
  ret double %result
}

define hidden float @__floatuntisf(i128 %a) {
  %pair = call { i64, double } @shorten(i128 %a)
  %bits = extractvalue { i64, double } %pair, 0
  %wide = extractvalue { i64, double } %pair, 1
  %scale = fptrunc double %wide to float
  %rounded = uitofp i64 %bits to float
  %result = fmul float %rounded, %scale
  ret float %result
}

define hidden double @__floattidf(i128 %a) {
  %x = call i128 @llvm.abs.i128(i128 %a, i1 false)
  %size = call double @__floatuntidf(i128 %x)
  %negated = fneg double %size
  %negative = icmp slt i128 %a, 0
  %result = select i1 %negative, double %negated, double %size
  ret double %result
}

define hidden float @__floattisf(i128 %a) {
  %x = call i128 @llvm.abs.i128(i128 %a, i1 false)
  %size = call float @__floatuntisf(i128 %x)
  %negated = fneg float %size
  %negative = icmp slt i128 %a, 0
  %result = select i1 %negative, float %negated, float %size
  ret float %result
}

; Scaling by 2^64 and taking the upper limb away are both exact.
define hidden i128 @__fixunsdfti(double %x) {
  %scaled = fdiv double %x, 0x43F0000000000000
  %high = fptoui double %scaled to i64
  %whole = uitofp i64 %high to double
  %taken = fmul double %whole, 0x43F0000000000000
  %rest = fsub double %x, %taken
  %low = fptoui double %rest to i64
  %high128 = zext i64 %high to i128
  %low128 = zext i64 %low to i128
  %upper = shl i128 %high128, 64
  %result = or i128 %upper, %low128
  ret i128 %result
}

define hidden i128 @__fixdfti(double %x) {
  %positive = call double @llvm.fabs.f64(double %x)
  %size = call i128 @__fixunsdfti(double %positive)
  %negative = fcmp olt double %x, 0.0
  %result = call i128 @negateIf(i1 %negative, i128 %size)
  ret i128 %result
}
