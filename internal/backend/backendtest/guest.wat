;; The suite finds each function by its name. $interpreted is bytecode, $sum and $keeps are hot, and the rest are native.
(module
  (import "host" "service" (func $service (param i32) (result i32)))
  (type $unary (func (param i32) (result i32)))
  (memory 1 4)
  (table 3 8 funcref)
  (global $narrow (mut i32) (i32.const 0))
  (global $wide (mut f64) (f64.const 0))
  (elem (i32.const 0) $double $reverse)

  (func $double (type $unary) (i32.shl (local.get 0) (i32.const 1)))
  (func $reverse (param i32 i64 f32 f64 v128 externref) (result externref v128 f64 f32 i64 i32)
    (local.get 5) (local.get 4) (local.get 3) (local.get 2) (local.get 1) (local.get 0))
  (func $interpreted (type $unary) (unreachable))
  (func $callsInterpreted (type $unary) (i32.add (call $interpreted (local.get 0)) (i32.const 1)))

  ;; Its values must survive the service.
  (func $serves (type $unary) (local $kept f64)
    (local.set $kept (f64.convert_i32_u (local.get 0)))
    (i32.add (call $service (local.get 0)) (i32.trunc_f64_u (local.get $kept))))
  (func $servesBelow (type $unary) (i32.add (call $serves (local.get 0)) (i32.const 1)))
  (func $keeps (type $unary) (i32.add (call $service (i32.const 0)) (local.get 0)))

  (func $counts (type $unary)
    (global.set $narrow (i32.add (global.get $narrow) (local.get 0)))
    (global.set $wide (f64.neg (global.get $wide)))
    (drop (call $service (i32.const 0)))
    (global.get $narrow))

  (func $load (type $unary) (i32.load (local.get 0)))
  (func $growsAndStores (type $unary)
    (memory.grow (i32.const 1))
    (i32.store (local.get 0) (memory.size)))
  (func $indirect (type $unary) (call_indirect (type $unary) (i32.const 3) (local.get 0)))
  ;; It is never called. Without it a back end may take the table for constant.
  (func $setsTable (param funcref) (table.set 0 (i32.const 0) (local.get 0)))

  (func $quotient (type $unary) (i32.div_s (i32.const 0x80000000) (local.get 0)))
  (func $truncate (type $unary) (i32.trunc_f32_s (f32.reinterpret_i32 (local.get 0))))
  (func $descend (type $unary)
    (if (i32.eqz (local.get 0)) (then (unreachable)))
    (i32.store (i32.const 0) (call $descend (i32.sub (local.get 0) (i32.const 1))))
    (i32.const 0))
  (func $outer (type $unary) (i32.add (call $load (local.get 0)) (i32.const 1)))
  (func $spin (type $unary) (loop (br 0)) (i32.const 0))

  ;; It adds the words below an address.
  (func $sum (type $unary) (local $total i32)
    (loop
      (local.set 0 (i32.sub (local.get 0) (i32.const 4)))
      (local.set $total (i32.add (local.get $total) (call $load (local.get 0))))
      (br_if 0 (local.get 0)))
    (local.get $total)))
