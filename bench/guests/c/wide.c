// 64-bit arithmetic: a mixing hash, modular powers, and a knight's moves on a bit board.
#include "kernel.h"

static uint64_t rotate(uint64_t x, int n) { return x << n | x >> (64 - n); }

static KEEP uint64_t digest(const uint64_t *words, int count) {
  uint64_t a = 1, b = 2, c = 3, d = 4;
  for (int i = 0; i < count; i++) {
    a += b ^ words[i], d = rotate(d ^ a, 32);
    c += d, b = rotate(b ^ c, 24) * 0x9e3779b97f4a7c15;
    a ^= b >> 29;
  }
  return a ^ b ^ c ^ d;
}

static KEEP uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (base %= modulus; exponent; exponent >>= 1, base = base * base % modulus)
    if (exponent & 1) result = result * base % modulus;
  return result;
}

static KEEP int moves_to_cover(uint64_t board) {
  int moves = 0;
  for (; ~board; moves++) {
    uint64_t one = (board >> 1 & 0x7f7f7f7f7f7f7f7f) | (board << 1 & 0xfefefefefefefefe);
    uint64_t two = (board >> 2 & 0x3f3f3f3f3f3f3f3f) | (board << 2 & 0xfcfcfcfcfcfcfcfc);
    board |= one << 16 | one >> 16 | two << 8 | two >> 8;
  }
  return moves;
}

static uint32_t round_of_work(uint32_t seed) {
  static uint64_t words[2048];
  uint64_t sum = seed;
  for (int i = 0; i < 2048; i++) words[i] = sum = sum * 6364136223846793005 + 1442695040888963407;
  for (int i = 0; i < 16; i++) words[i] = digest(words, 2048);
  for (int i = 0; i < 100; i++) sum += power(words[i], words[i + 1], 4294967291u - 2 * seed);
  for (int i = 0; i < 2048; i++) sum += moves_to_cover(1ull << (words[i] >> 58)) + __builtin_ctzll(words[i] | 1ull << 63);
  return sum ^ sum >> 32;
}
