;; The program in the stores store-v*. It prints a line, and calls the tool "echo" with its input. Its result is
;; the data of its first three messages: the input, and then the answer and a signal in the order of their coming.
;; durable/formats_test.go makes a store of the newest version, and says what the jobs had done.
(module
  (import "emterp_job" "call" (func $call (param i32 i32 i32 i32)))
  (import "emterp_job" "receive" (func $receive (param i64 i32) (result i32)))
  (import "emterp_job" "finish" (func $finish (param i32 i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (global $heap (mut i32) (i32.const 1024))
  (global $taken (mut i32) (i32.const 0)) ;; the size of the result, which is at 256
  ;; The vector for the line is at 0, and a message's size at 8.
  (data (i32.const 0) "\10\00\00\00\06\00\00\00")
  (data (i32.const 16) "begun\n")
  (data (i32.const 32) "echo\00")
  (func (export "malloc") (param $size i32) (result i32)
    (global.get $heap)
    (global.set $heap (i32.add (global.get $heap) (local.get $size))))
  (func (export "free") (param i32))
  (func $take (local $at i32) (local $end i32)
    (local.set $at (call $receive (i64.const 0x7fffffffffffffff) (i32.const 8)))
    (if (i32.eqz (local.get $at)) (then (call $take) (return)))
    (local.set $end (i32.add (local.get $at) (i32.sub (i32.load (i32.const 8)) (i32.const 1))))
    (local.set $at (i32.add (local.get $at) (i32.const 24)))
    (loop $name
      (i32.load8_u (local.get $at))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $name))
    (memory.copy (i32.add (i32.const 256) (global.get $taken)) (local.get $at) (i32.sub (local.get $end) (local.get $at)))
    (global.set $taken (i32.add (global.get $taken) (i32.sub (local.get $end) (local.get $at)))))
  (func (export "_start")
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
    (call $take)
    (call $call (i32.const 1) (i32.const 32) (i32.const 256) (global.get $taken))
    (call $take)
    (call $take)
    (call $finish (i32.const 256) (global.get $taken))))
