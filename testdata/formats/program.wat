;; The program of the stored-format fixtures. When it is saved, at its only sleep, it has every kind of
;; value in a frame, an operand beneath a call, a jump buffer, a fiber, a changed table, a dropped
;; segment, and a preloaded file that is open at an offset. Each line that it prints depends on one.
;;
;;   wat2wasm --debug-names program.wat
;;   emterp compile --interpret-all --preload-file lines.txt program.wasm -o vN.emt
;;   emterp run --virtual-time --snapshot vN.snap --stop-after 1 vN.emt
(module
  (import "env" "emscripten_sleep" (func $sleep (param i32)))
  (import "emterp" "setjmp" (func $setjmp (param i32) (result i32)))
  (import "emterp" "longjmp" (func $longjmp (param i32 i32)))
  (import "emterp" "fiber_init" (func $fiber_init (param i32 i32 i32 i32)))
  (import "emterp" "fiber_swap" (func $fiber_swap (param i32 i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory 1)
  (table 2 funcref)
  (elem (i32.const 1) $fiber)
  (global $word (mut i64) (i64.const 0))
  (data (i32.const 64) "lines.txt")
  (data $gone "gone")

  ;; The buffer for reads and writes is the eight bytes at 16.
  (func $flush (i64.store (i32.const 0) (i64.const 0x800000010))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func $print (param i64) (i64.store (i32.const 16) (local.get 0)) (call $flush))
  (func $next_line (i64.store (i32.const 0) (i64.const 0x800000010))
    (drop (call $read (i32.load (i32.const 32)) (i32.const 0) (i32.const 1) (i32.const 8))))

  (func $fiber (param i32)
    (call $fiber_swap (i32.const 2) (i32.const 1))
    (call $print (i64.const 0x0a2020_7265626966))
    (call $fiber_swap (i32.const 2) (i32.const 1)))

  (func $nap (result i32) (call $sleep (i32.const 500)) (i32.const 0))

  (func $values (param $float f64) (param $vector v128) (param $reference funcref)
    (call $print (i64.add (i64.const 0x0a646e617265706f) (i64.extend_i32_u (call $nap))))
    (call $print (i64.reinterpret_f64 (local.get $float)))
    (call $print (i64x2.extract_lane 1 (local.get $vector)))
    (table.set 0 (i32.const 1) (local.get $reference))
    (call_indirect (param i64) (global.get $word) (i32.const 1))
    (call_indirect (i32.const 2))
    (call_indirect (i32.const 0))
    (call $fiber_swap (i32.const 1) (i32.const 2))
    (call $longjmp (i32.const 128) (i32.const 1)))

  (elem declare func $print $flush $next_line)
  (func (export "_start")
    (if (call $setjmp (i32.const 128)) (then (return (call $print (i64.const 0x0a20_6465706d756a)))))
    (drop (call $open (i32.const 3) (i32.const 0) (i32.const 64) (i32.const 9) (i32.const 0) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 32)))
    (call $next_line)
    (call $fiber_init (i32.const 2) (i32.const 1) (i32.const 0) (i32.const 0))
    (call $fiber_swap (i32.const 1) (i32.const 2))
    (table.set 0 (i32.const 0) (ref.func $flush))
    (drop (table.grow 0 (ref.func $next_line) (i32.const 1)))
    (data.drop $gone)
    (global.set $word (i64.const 0x0a20_6c61626f6c67))
    (call $values (f64.reinterpret_i64 (i64.const 0x0a2020_74616f6c66)) (v128.const i64x2 0 0x0a20_726f74636576) (ref.func $print))))
