;; for (int i = 3; i > 0; i--) { printf("%d\n", i); usleep(100000); }
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "env" "emscripten_sleep" (func $sleep (param i32)))
  (memory (export "memory") 1)
  ;; An iovec at 0, for the two bytes at 8.
  (data (i32.const 0) "\08\00\00\00\02\00\00\00?\n")
  (func $main (export "_start") (local $i i32)
    (local.set $i (i32.const 3))
    (loop $again
      (i32.store8 (i32.const 8) (i32.add (local.get $i) (i32.const 48)))
      (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 12)))
      (call $sleep (i32.const 100))
      (br_if $again (local.tee $i (i32.sub (local.get $i) (i32.const 1)))))))
