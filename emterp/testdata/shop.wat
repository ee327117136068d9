;; int cost(int item, int count) { return price(item) * count; }
(module
  (import "env" "price" (func $price (param i32) (result i32)))
  (func $cost (export "cost") (param $item i32) (param $count i32) (result i32)
    (i32.mul (call $price (local.get $item)) (local.get $count))))
