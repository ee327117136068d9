;; long long triangle(long long n) { long long sum = 0; do sum += n; while (--n); return sum; }
(module
  (func $triangle (export "triangle") (param $n i64) (result i64) (local $sum i64)
    (loop $again
      (local.set $sum (i64.add (local.get $sum) (local.get $n)))
      (br_if $again (i64.ne (local.tee $n (i64.sub (local.get $n) (i64.const 1))) (i64.const 0))))
    (local.get $sum)))
