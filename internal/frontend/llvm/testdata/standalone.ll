; A program that needs only emterp's imports. It exits with 42 plus the length of its first argument,
; or with the number of the check that failed.
target triple = "wasm32-unknown-wasi"

%pair = type { i8, i64 }
%name = type ptr

@order = internal global i32 0
@text = private constant [6 x i8] c"a;\22b\0A\00", align 1
@pairs = internal global [2 x %pair] [%pair { i8 1, i64 2 }, %pair { i8 3, i64 4 }]
@inner = internal constant ptr getelementptr inbounds ([2 x %pair], ptr @pairs, i32 0, i32 1, i32 1)
@second = internal alias %pair, getelementptr (%pair, ptr @pairs, i32 1)
@handlers = internal constant [2 x ptr] [ptr @sum, ptr @absent]
@blank = internal global [4000000 x i8] zeroinitializer
@__heap_base = external global i8
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 100, ptr @early, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @finish, ptr null }]

declare void @emscripten_sleep(i32)
declare void @exit(i32) "wasm-import-module"="wasi_snapshot_preview1" "wasm-import-name"="proc_exit"
declare extern_weak void @absent()
declare ptr @memset(ptr, i32, i32)
declare void @llvm.va_start(ptr)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare i8 @llvm.fptosi.sat.i8.f64(double)

define internal void @early() {
  store i32 5, ptr @order
  ret void
}

define internal void @late() {
  call void @emscripten_sleep(i32 1)
  %n = load i32, ptr @order
  %m = mul i32 %n, 8
  store i32 %m, ptr @order
  ret void
}

define internal void @finish() {
  %n = load i32, ptr @order
  call void @exit(i32 %n)
  ret void
}

define internal i64 @sum(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i64
  %c = sext i32 %a to i64
  %d = add i64 %b, %c
  ret i64 %d
}

define internal void @check(i32 %number, i64 %got, i64 %want) {
  %same = icmp eq i64 %got, %want
  br i1 %same, label %good, label %bad
bad:
  call void @exit(i32 %number)
  unreachable
good:
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
entry:
  %p = load ptr, ptr @inner
  %four = load i64, ptr %p
  call void @check(i32 1, i64 %four, i64 4)
  %whole = load %pair, ptr @second
  %three = extractvalue %pair %whole, 0
  %three64 = zext i8 %three to i64
  call void @check(i32 2, i64 %three64, i64 3)
  %f = load ptr, ptr @handlers
  %total = call i64 (i32, ...) %f(i32 2, i32 -1, i64 10000000000)
  call void @check(i32 3, i64 %total, i64 9999999999)
  call void @check(i32 4, i64 ptrtoint (ptr @absent to i64), i64 0)
  %quote = load i8, ptr getelementptr (i8, ptr @text, i32 2)
  call ptr @memset(ptr @blank, i32 2, i32 4000000)
  %last = load i8, ptr getelementptr (i8, ptr @blank, i32 3999999)
  %both = add i8 %quote, %last
  %both64 = zext i8 %both to i64
  call void @check(i32 5, i64 %both64, i64 36)
  %lanes = mul <4 x i32> <i32 1, i32 2, i32 3, i32 4>, splat (i32 3)
  %thirty = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %lanes)
  %thirty64 = zext i32 %thirty to i64
  call void @check(i32 6, i64 %thirty64, i64 30)
  %payload = bitcast double 0x7FF0000000000123 to i64
  call void @check(i32 7, i64 %payload, i64 9218868437227405603)
  %subnormal = call i1 @llvm.is.fpclass.f32(float 0xB6A0000000000000, i32 16)
  %least = call i8 @llvm.fptosi.sat.i8.f64(double -1.0e+9)
  %least64 = sext i8 %least to i64
  %picked = select i1 %subnormal, i64 %least64, i64 0
  call void @check(i32 8, i64 %picked, i64 -128)
  %past = icmp uge ptr @__heap_base, getelementptr (i8, ptr @blank, i32 4000000)
  %past64 = zext i1 %past to i64
  call void @check(i32 9, i64 %past64, i64 1)
  %slot = getelementptr %name, ptr %argv, i32 1
  %argument = load %name, ptr %slot
  br label %scan
scan:
  %i = phi i32 [ 0, %entry ], [ %next, %scan ]
  %at = getelementptr i8, ptr %argument, i32 %i
  %byte = load i8, ptr %at
  %next = add i32 %i, 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %scan
done:
  %before = load i32, ptr @order
  %some = add i32 %before, %argc
  %status = add i32 %some, %i
  store i32 %status, ptr @order
  ret i32 0
}
