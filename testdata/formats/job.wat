;; Prints eight random letters, waits for input, and prints them again. job-v1 is a durable run that was stopped
;; in that wait, and job-v1.out is what it had printed.
(module
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  ;; The vector for the letters is at 0, and the one for input at 8.
  (data (i32.const 0) "\20\00\00\00\09\00\00\00\40\00\00\00\01\00\00\00")
  (data (i32.const 40) "\n")
  (func $print (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 16))))
  (func (export "_start")
    (drop (call $random (i32.const 32) (i32.const 8)))
    (i64.store (i32.const 32)
      (i64.add (i64.and (i64.load (i32.const 32)) (i64.const 0x0f0f0f0f0f0f0f0f)) (i64.const 0x6161616161616161)))
    (call $print)
    (drop (call $read (i32.const 0) (i32.const 8) (i32.const 1) (i32.const 16)))
    (call $print)))
