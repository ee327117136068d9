// print: f; d; f * 2; d / 3 + 1; small; byte; big; big + 1; huge; -huge; small < 1u; byte << 4; ~small; -7 / 2; -7 % 2; (int)d; (unsigned char)small; small ? 1.5 : 2; flag; wide; 'a' + 1; !flag || byte > 3
static float f;
static double d;
static signed char small;
static unsigned char byte;
static long long big;
static unsigned long long huge;
static _Bool flag;
static __int128 wide;

int main(void) {
  f = 0.1f;
  d = 1234.5678;
  small = -5;
  byte = 200;
  big = -9000000000000000000LL;
  huge = 18446744073709551615ULL;
  flag = 1;
  wide = (__int128)big * 1000;
  f = 1e30f;
  d = 1e-7;
  f = f * f;
  return 0;
}
