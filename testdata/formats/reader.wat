;; The program of the fixtures in reader-vN. It reads a line from each kind of file, computes, sleeps, reads another
;; line from each, and prints the value in its storage. With its list, it has native, hot and bytecode functions.
;;
;;   wat2wasm --debug-names reader.wat
;;   emterp pack lines.txt@/b -o reader-vN/lines.bundle
;;   files="--bundle reader-vN/lines.bundle --dir .:/h:ro --storage reader-vN/storage"
;;   emterp compile --preload-file lines.txt@/p reader.wasm -o traced.emt
;;   emterp run $files --trace reader-vN/reader.trace traced.emt
;;   emterp whitelist --trace reader-vN/reader.trace reader.wasm >reader-vN/list.txt
;;   emterp compile --preload-file lines.txt@/p --whitelist reader-vN/list.txt reader.wasm -o reader-vN/reader.emt
;;   emterp run $files --snapshot reader-vN/busy.snap --fuel 5000 reader-vN/reader.emt
;;   emterp run $files --snapshot reader-vN/asleep.snap --stop-after 1 reader-vN/reader.emt
(module
  (import "env" "emscripten_sleep" (func $sleep (param i32)))
  (import "emterp" "transfer_start" (func $transfer_start (param i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "emterp" "transfer_wait" (func $transfer_wait (param i32) (result i32)))
  (import "emterp" "transfer_take" (func $transfer_take (param i32 i32 i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory 1)
  ;; The buffer for reads and writes is the eight bytes at 16.
  (data (i32.const 0) "\10\00\00\00\08\00\00\00")
  (data (i32.const 64) "pbh/lines.txt")
  (data (i32.const 96) "dbkeystored.\n")

  (func $print (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
    (i64.store (i32.const 16) (i64.const 0)))
  (func $open (param $path i32) (param $length i32) (result i32)
    (drop (call $path_open (i32.const 3) (i32.const 0) (local.get $path) (local.get $length) (i32.const 0)
      (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 32)))
    (i32.load (i32.const 32)))
  (func $echo (param $fd i32)
    (drop (call $fd_read (local.get $fd) (i32.const 0) (i32.const 1) (i32.const 8)))
    (call $print))

  ;; Operation 1 loads and 2 stores. The result is false if that fails.
  (func $storage (param $operation i32) (result i32) (local $id i32) (local $size i32)
    (local.set $id (call $transfer_start (local.get $operation) (i32.const 96) (i32.const 2) (i32.const 98) (i32.const 3)
      (i32.const 101) (i32.const 8) (i32.const 0) (i32.const 0)))
    (local.set $size (call $transfer_wait (local.get $id)))
    (call $transfer_take (local.get $id) (i32.const 16) (i32.const 8))
    (i32.ge_s (local.get $size) (i32.const 0)))

  ;; It prints "counted" only if its loop has run exactly 10,000 times.
  (func $count_and_sleep (local $i i32) (local $word i64)
    (loop $again
      (local.set $word (i64.add (local.get $word) (i64.const 1)))
      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 10000))))
    (call $sleep (i32.const 1))
    (i64.store (i32.const 16) (i64.add (i64.sub (local.get $word) (i64.const 10000)) (i64.const 0x0a6465746e756f63)))
    (call $print))

  (func $main (export "_start") (local $preloaded i32) (local $bundled i32) (local $mounted i32)
    (call $echo (local.tee $preloaded (call $open (i32.const 64) (i32.const 1))))
    (call $echo (local.tee $bundled (call $open (i32.const 65) (i32.const 1))))
    (call $echo (local.tee $mounted (call $open (i32.const 66) (i32.const 11))))
    (call $count_and_sleep)
    (call $echo (local.get $preloaded))
    (call $echo (local.get $bundled))
    (call $echo (local.get $mounted))
    (if (call $storage (i32.const 1)) (then (call $print)) (else (drop (call $storage (i32.const 2)))))))
