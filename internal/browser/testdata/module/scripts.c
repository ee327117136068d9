/* Every form of JavaScript in C. This is also C89 and C++. */
#include <emscripten.h>
#include <string.h>

#define LIMIT 3
#define SAY(word) EM_ASM({ out(word); })

#ifdef __cplusplus
extern "C" {
#endif
int length_plus(const char *text, int more);
double later(double x);
int from_other_file(void);
EMSCRIPTEN_KEEPALIVE int twice(int x) { return 2 * x; }
EMSCRIPTEN_KEEPALIVE int count(const char *text) { return (int)strlen(text); }
EMSCRIPTEN_KEEPALIVE void *grow(void) { return malloc(20 << 20); }
#ifdef __cplusplus
}
namespace {
enum class Side { left, right };
template <class T> int same(T value) { return EM_ASM_INT({ return $0; }, value); }
template <class... T> int counted(T... values) { return EM_ASM_INT({ return arguments.length; }, values...); }
struct Counter {
  int next() { return [this] { return EM_ASM_INT({ return $0 + $1; }, n++, Side::right); }(); }
  int n = 0;
};
}
#endif

EM_JS(int, only_for_scripts, (void), { return 11; })
EM_JS(int, third, (void (*callback)(int, int), int list[], int last), {
  const pair = { a: 1, b: last };
  return pair.b + only_for_scripts();
})

int main(void) {
  static char text[8];
  int n = 5;
  char *made;
  setvbuf(stdout, NULL, _IONBF, 0);
  EM_ASM(out("plain"));
  EM_ASM({ out('single "quotes"'); out("back\\slash\t%s: é; }"); /* a comment */ });
  EM_ASM("out('quoted, ' + [1, 2])");
  EM_ASM(({ const a = 1, b = 2; out(`bracketed ${a + b}`); }));
  EM_ASM({ const LIMIT = 4; out(LIMIT + " " + $0); }, LIMIT);
  EM_ASM(({"out('wrapped', 'thrice\x21')"}));
  EM_ASM((out(")"); return;));
  EM_ASM((out)("not"); (out)("wrapped"));
  SAY("from a macro");
  MAIN_THREAD_EM_ASM({ out([$0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15].join()); },
                     0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  EM_ASM({ out(Array.from(arguments).join()); }, 'a', -1, 4000000000u, 1.5f, 0.1, n > 1, NULL);
  printf("%d %g\n", EM_ASM_INT({ return $1 - $0; }, 2, 9), EM_ASM_DOUBLE({ return Math.PI; }));
  EM_ASM({ HEAP32[$0 >> 2]++; stringToUTF8("éééé", $1, 8); out(UTF8ToString($2) + ($3 > 0)); }, &n, text, "literal ", twice);
  made = (char *)EM_ASM_PTR({ return stringToNewUTF8("made"); });
  printf("%d %s %s\n", n, text, made);
  free(made);
  EM_ASM({ _grow(); HEAP32[$0 >> 2] = Module._twice(21) + ccall("count", "number", ["string"], ["abc"]); }, &n);
  printf("%d %d %d %d %g\n", n, third(NULL, &n, 1), from_other_file(), length_plus("abc", 1), later(1.5));
#ifdef __cplusplus
  if (same(7) + same(2.0) + same(nullptr) + Counter().next() + counted(1, "two") != 12) return 1;
#endif
  return 0;
}
