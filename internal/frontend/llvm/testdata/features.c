// Uses every corner of C that needs its own treatment in LLVM IR. other.c is its second half.
#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))
static volatile int one = 1;

struct big { char tag; double d; int a[30]; };
struct pair { short a; long long b; };
struct __attribute__((packed)) bits { unsigned a : 3; signed b : 21; unsigned long long c : 60; signed d : 30; unsigned e : 31; signed f : 9; };

static KEEP struct big grow(struct big b, int n) { b.a[n] += n; b.d *= 2; return b; }

static KEEP long double total(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  long double sum = va_arg(again, int);
  for (; *kinds; kinds++) switch (*kinds) {
    case 'i': sum += va_arg(list, int); break;
    case 'l': sum += va_arg(list, long long); break;
    case 'd': sum += va_arg(list, double); break;
    case 'q': sum += va_arg(list, long double); break;
    case 'p': sum += va_arg(list, struct pair).b; break;
  }
  va_end(list);
  va_end(again);
  return sum;
}

static void calls(void) {
  struct big b = {'x', 1.5, {1, 2, 3}}, c = grow(b, one + 1);
  printf("%d %d %g %g\n", b.a[2], c.a[2], b.d, c.d);
  long double (*volatile indirect)(const char *, ...) = total;
  printf("%g\n", (double)indirect("ilidiqp", 1, 1LL << 40, -3, 0.5, 7, 0.25L, (struct pair){1, 100}));
}

static KEEP int arrays(int n) {
  int sum = 0;
  for (int round = 0; round < 100000; round++) {
    volatile int a[n * 100];
    a[n] = round;
    sum += a[n] & 3;
  }
  _Alignas(256) volatile char aligned[3] = {1};
  char *volatile p = __builtin_alloca(n + 20);
  strcpy(p, "alloca");
  return sum + (int)((uintptr_t)aligned % 256) + (int)strlen(p);
}

static KEEP int machine(const unsigned char *code) {
  static void *const ops[] = {&&halt, &&add, &&twice};
  static const int offsets[] = {&&halt - &&halt, &&add - &&halt};
  int acc = 0;
  goto *(&&halt + offsets[one]);
add: acc += 3; goto *ops[*code++];
twice: acc *= 2; goto *ops[*code++];
halt: return acc;
}

static KEEP int duff(int n) {
  int sum = 0, turns = (n + 3) / 4;
  switch (n % 4) {
    case 0: do { sum += one;
    case 3: sum += 2 * one;
    case 2: sum += 3 * one;
    case 1: sum += 4 * one; } while (--turns > 0);
  }
  return sum;
}

static KEEP int sparse(long long x) {
  switch (x) {
    case INT64_MIN: return one;
    case -2: return one * 2; case -1: return one + 7; case 0: return one << 4; case 2: return one - 9;
    case 1000: return one * 5; case 1LL << 32: return one * 6; case (1LL << 32) + 1: return one ^ 3;
    case INT64_MAX: return -one;
  }
  return 0;
}

static void control(void) {
  printf("%d %d %d %d\n", arrays(one + 2), machine((const unsigned char *)"\1\2\2\1"), duff(one * 11), duff(one * 8));
  long long keys[] = {INT64_MIN, -3, -2, -1, 0, 1, 2, 1000, 1LL << 32, (1LL << 32) + 1, (1LL << 32) + 2, INT64_MAX};
  for (unsigned i = 0; i < sizeof keys / sizeof *keys; i++) printf("%d ", sparse(keys[i]));
  puts("");
}

static void show(unsigned __int128 x) { printf("%016llx%016llx\n", (unsigned long long)(x >> 64), (unsigned long long)x); }

static void integers(void) {
  __int128 a = (__int128)-0x123456789abcdefLL * one << (40 + one), b = 1000003 * one;
  show(a * b); show(a / b); show(a % b); show((unsigned __int128)a / b); show(a >> (70 * one)); show((__int128)(1e30 * one));
  printf("%g %g\n", (double)a, (float)(unsigned __int128)a);
  static volatile struct bits s = {5, -77, 0xfedcba987654321, -123456, 99, -200};
  s.b += one; s.c >>= one; s.d *= 3; s.f--;
  struct bits t = s;
  printf("%d %d %llx %d %d %d\n", t.a, t.b, (unsigned long long)t.c, t.d, t.e, t.f);
  unsigned x = 0x12345678 * one; uint64_t y = x * 0x10001ULL; int r; long long w;
  printf("%x %llx %x %x %d %d %d\n", __builtin_bswap32(x), __builtin_bswap64(y), __builtin_bitreverse32(x), __builtin_rotateleft16(x, one + 3),
         __builtin_clz(x), __builtin_ctzll(y), __builtin_popcountll(y));
  printf("%d %d %d\n", __builtin_mul_overflow((int)x, 9, &r), __builtin_mul_overflow((long long)y, 1LL << 20, &w), __builtin_sub_overflow(one, 2, &r));
}

static void floats(void) {
  double x = 2.5 * one, nan = __builtin_nan("0x1234") * one;
  static volatile float payload = __builtin_nansf("0x55");
  static volatile long double third = 1.0L / 3;
  uint32_t bits;
  memcpy(&bits, (const void *)&payload, 4);
  int e;
  double fraction = __builtin_frexp(x, &e);
  printf("%x %g %g %g %g %g %g %g %g %d %ld\n", bits, floor(-x), round(x), rint(x), sqrt(x), fmod(x, 2), pow(x, 1.5), fmin(nan, x), fraction, e, lround(x));
  printf("%d%d%d%d%d%d%d\n", isnan(nan), !!isinf(x / 0), isnormal(x), isfinite(nan), !!signbit(-x), x < nan, islessgreater(x, 1));
  printf("%.17g %d %lld %d\n", (double)(third * 3 - -third / x), third > 0.333, (long long)(third * 1e18L), isnan(third));
  double complex z = (x + 2 * I) * (1 - x * I) / (3 + I);
  printf("%g %g\n", creal(z), cimag(z));
}

typedef int v4i __attribute__((vector_size(16)));
typedef float v4f __attribute__((vector_size(16)));
typedef unsigned char v16b __attribute__((vector_size(16)));

static KEEP v4i blend(v4i a, v4f b) { return (a * 3 + __builtin_convertvector(b, v4i)) & (a > 1); }

static void vectors(void) {
  v4i a = {one, 2, 3, -4}, b = blend(a, (v4f){1.5f, 2.5f, 3.5f, 4.5f} * (float)one);
  b = __builtin_shufflevector(a, b, 5, 6, 0, 3);
  b[one] += 1000;
  v16b bytes = (v16b)b;
  printf("%d %d %d %d %d\n", b[0], b[one], b[2], b[3], bytes[4 + one]);
}

static void atomics(void) {
  static _Atomic int n = 5; static _Atomic long long big; static short small = 7; static _Thread_local int local = 3;
  int expected = 8;
  atomic_fetch_add(&n, 2);
  int first = atomic_compare_exchange_strong(&n, &expected, 1), second = atomic_compare_exchange_strong(&n, &expected, 40);
  atomic_thread_fence(memory_order_seq_cst);
  atomic_fetch_xor(&big, -2);
  __atomic_fetch_nand(&small, 5, __ATOMIC_RELAXED);
  __atomic_fetch_max(&small, -2, __ATOMIC_RELAXED);
  local += atomic_exchange(&n, 1);
  printf("%d %d %d %lld %d %d\n", first, second, expected, atomic_load(&big), small, local);
}

static jmp_buf target;
static KEEP void escape(int n) { volatile char pad[n]; pad[0] = 1; longjmp(target, n + pad[0]); }

static KEEP void jumps(void) {
  volatile int rounds = 0;
  int got = setjmp(target);
  if (++rounds < 5000) escape(4000);
  printf("%d %d\n", rounds, got);
}

extern int table[], *inner, renamed;
int unprototyped(), twin(int);
__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((weak)) void absent(void);
static int private(void) { return 10; }
__attribute__((section("plugins"))) volatile int plugin = 11, another = 22;
extern int __start_plugins[], __stop_plugins[];
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

static void linking(void) {
  int (*volatile p)(void) = private;
  printf("%d %d %d %d %d %d %d %d\n", table[one], *inner, renamed, unprototyped(4, 2.0), twin(3), replaced(), absent != 0, p());
  printf("%d %d %d\n", plugin + another, (int)(__stop_plugins - __start_plugins), __start_plugins[0] + __stop_plugins[-one]);
}

int main(int argc, char **argv) {
  calls(); control(); integers(); floats(); vectors(); atomics(); jumps(); linking();
  return argc + (argv[argc] == NULL);
}
