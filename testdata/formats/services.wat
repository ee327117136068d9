;; The program of the fixtures for the services' records. When it is saved, inside "ask", it has an open
;; file, a timer, a main loop, a stored value, a load that it has not taken, an SDL event that it has not
;; read, and a handle. Each word that it prints depends on one. emterp/formats_test.go runs it, and the
;; snapshots are what waitingServices there saves.
;;
;;   wat2wasm --debug-names services.wat
(module
  (import "env" "ask" (func $ask (param i32) (result i32)))
  (import "env" "emscripten_cancel_main_loop" (func $cancel_main_loop))
  (import "emterp" "event_loop" (func $event_loop))
  (import "emterp" "async_call" (func $async_call (param i32 i32 i32)))
  (import "emterp" "main_loop_set" (func $main_loop_set (param i32 i32 i32 i32)))
  (import "emterp" "transfer_start" (func $transfer_start (param i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "emterp" "transfer_wait" (func $transfer_wait (param i32) (result i32)))
  (import "emterp" "transfer_take" (func $transfer_take (param i32 i32 i32)))
  (import "emterp" "sdl_poll" (func $sdl_poll (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_pread" (func $fd_pread (param i32 i32 i32 i64 i32) (result i32)))
  (memory (export "memory") 1)
  (table 3 funcref)
  (elem (i32.const 1) $print_word $frame)
  (data (i32.const 100) "file.. stored timer. loop.. ")
  (data (i32.const 200) "question\00")

  (func $vector (param $at i32) (param $length i32) (result i32)
    (i32.store (i32.const 0) (local.get $at))
    (i32.store (i32.const 4) (local.get $length))
    (i32.const 0))
  (func $write (param $fd i32) (param $at i32) (param $length i32)
    (drop (call $fd_write (local.get $fd) (call $vector (local.get $at) (local.get $length)) (i32.const 1) (i32.const 8))))
  (func $print_word (param $at i32) (call $write (i32.const 1) (local.get $at) (i32.const 7)))
  (func $frame (param $word i32) (call $print_word (local.get $word)) (call $cancel_main_loop))

  ;; Operation 1 loads and 2 stores, always under the same name.
  (func $storage (param $operation i32) (result i32)
    (call $transfer_start (local.get $operation) (i32.const 100) (i32.const 2) (i32.const 102) (i32.const 2)
      (i32.const 107) (i32.const 7) (i32.const 0) (i32.const 0)))
  (func $finish (param $id i32) (param $to i32)
    (call $transfer_take (local.get $id) (local.get $to) (call $transfer_wait (local.get $id))))

  (func (export "run") (param $handle i32) (result i32) (local $load i32) (local $answer i32)
    (drop (call $path_open (i32.const 3) (i32.const 0) (i32.const 100) (i32.const 4) (i32.const 1)
      (i64.const -1) (i64.const -1) (i32.const 0) (i32.const 12)))
    (call $write (i32.load (i32.const 12)) (i32.const 100) (i32.const 3))
    (call $finish (call $storage (i32.const 2)) (i32.const 300))
    (local.set $load (call $storage (i32.const 1)))
    (call $async_call (i32.const 1) (i32.const 114) (i32.const 50))
    (call $main_loop_set (i32.const 2) (i32.const 1) (i32.const 121) (i32.const 30))
    (drop (call $sdl_poll (i32.const 400)))

    (local.set $answer (call $ask (i32.const 200)))

    (call $write (i32.load (i32.const 12)) (i32.const 103) (i32.const 4))
    (drop (call $fd_pread (i32.load (i32.const 12)) (call $vector (i32.const 300) (i32.const 7)) (i32.const 1) (i64.const 0) (i32.const 8)))
    (call $print_word (i32.const 300))
    (call $finish (local.get $load) (i32.const 310))
    (call $print_word (i32.const 310))
    (call $finish (call $storage (i32.const 1)) (i32.const 320))
    (call $print_word (i32.const 320))
    (call $event_loop)
    (loop $events
      (if (call $sdl_poll (i32.const 400))
        (then (call $write (i32.const 1) (i32.const 408) (i32.const 1)) (br $events))))
    (i32.add (local.get $answer) (local.get $handle))))
