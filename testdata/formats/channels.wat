;; Waits with what version 4 of the record of files and streams added: a pipe, a socket, a lock and a timer.
;; It then prints the pipe's contents, and traps unless the rest is as it was.
(module
  (import "emterp" "fd_pipe" (func $pipe (param i32) (result i32)))
  (import "emterp" "fd_flock" (func $flock (param i32 i32 i32) (result i32)))
  (import "emterp" "fd_poll" (func $poll (param i32 i32 i64 i32) (result i32)))
  (import "emterp" "sock_open" (func $socket (param i32 i32 i32) (result i32)))
  (import "emterp" "sock_option_set" (func $set (param i32 i32 i64) (result i32)))
  (import "emterp" "sock_option_get" (func $get (param i32 i32 i32) (result i32)))
  (import "emterp" "timer_set" (func $timer (param i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "piped")
  (data (i32.const 32) "\10\00\00\00\05\00\00\00\40\00\00\00\05\00\00\00") ;; two buffers: that text, and room at 64
  (data (i32.const 48) "\00\00\00\40")                                     ;; a timer of about a second

  (func $expect (param i32 i32) (if (i32.ne (local.get 0) (local.get 1)) (then unreachable)))

  ;; Opens the file "piped" anew, and tries to lock it.
  (func $lock (result i32)
    (drop (call $open (i32.const 3) (i32.const 0) (i32.const 16) (i32.const 5) (i32.const 1) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 0)))
    (call $flock (i32.load (i32.const 0)) (i32.const 1) (i32.const 1)))

  (func (export "_start")
    (drop (call $pipe (i32.const 0))) ;; descriptors 4 and 5
    (drop (call $write (i32.const 5) (i32.const 32) (i32.const 1) (i32.const 0)))
    (drop (call $socket (i32.const 1) (i32.const 6) (i32.const 0))) ;; descriptor 6
    (drop (call $set (i32.const 6) (i32.const 3) (i64.const 77)))
    (call $expect (call $lock) (i32.const 0))
    (drop (call $timer (i32.const 0) (i32.const 48) (i32.const 80)))

    (call $expect (call $poll (i32.const 0) (i32.const 0) (i64.const -1) (i32.const 0)) (i32.const 27)) ;; EINTR

    (call $expect (call $lock) (i32.const 6)) ;; EAGAIN
    (drop (call $get (i32.const 6) (i32.const 3) (i32.const 0)))
    (call $expect (i32.load (i32.const 0)) (i32.const 77))
    (drop (call $read (i32.const 4) (i32.const 40) (i32.const 1) (i32.const 0)))
    (drop (call $write (i32.const 1) (i32.const 40) (i32.const 1) (i32.const 0)))))
