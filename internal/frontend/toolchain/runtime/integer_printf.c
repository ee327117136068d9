// Replaces libc's vfprintf, which is much larger, in a program whose formats are all known to need no more: see formats.go.
#include <emterp.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

struct output {
  FILE *stream;
  long long count;
  int failed, used;
  char buffer[128];  // so that a line for an unbuffered stream is one write
};

__attribute__((noinline, minsize)) static void flush(struct output *out) {
  if (fwrite(out->buffer, 1, out->used, out->stream) != (size_t)out->used) out->failed = 1;
  out->used = 0;
}

// Writes size bytes from text. With a step of zero they are all its first.
__attribute__((noinline, minsize)) static void put(struct output *out, const char *text, int step, int size) {
  for (; size > 0; size--, text += step, out->count++) {
    if (out->used == sizeof out->buffer) flush(out);
    out->buffer[out->used++] = *text;
  }
}

__attribute__((noinline, minsize)) static int read_number(const char **format) {
  int number = 0;
  while (**format >= '0' && **format <= '9') number = 10 * number + *(*format)++ - '0';
  return number;
}

__attribute__((minsize)) __EMTERP_DEFAULT int vfprintf(FILE *restrict stream, const char *restrict rest, va_list arguments) {
  struct output out;
  out.stream = stream;
  out.count = out.failed = out.used = 0;
  for (const char *format = rest; *format; format++) {
    if (*format != '%' || *++format == '%') {
      put(&out, format, 0, 1);
      continue;
    }
    int left = 0, zeros = 0, precision = -1, longs = 0;
    for (; *format == '-' || *format == '0'; format++) *(*format == '-' ? &left : &zeros) = 1;
    int width = read_number(&format);
    if (*format == '.') {
      format++;
      precision = read_number(&format);
    }
    for (; *format == 'l' || *format == 'z'; format++) longs++;

    char digits[20], *end = digits + sizeof digits, *text = end;
    int size = 0, negative = 0, leading = 0, conversion = *format;
    if (conversion == 's') {
      if (!(text = va_arg(arguments, char *))) text = "(null)";
      while (size != precision && text[size]) size++;
    } else if (conversion == 'c') {
      *--text = va_arg(arguments, int);
      size = 1;
    } else {
      int is_signed = conversion == 'd' || conversion == 'i', base = is_signed || conversion == 'u' ? 10 : 16;
      unsigned long long value = longs == 2 ? va_arg(arguments, long long) : va_arg(arguments, int);
      if (longs < 2 && !is_signed) value = (unsigned)value;
      if (is_signed && (long long)value < 0) negative = 1, value = -value;
      for (; value; value /= base, size++) {
        int digit = value % base;
        *--text = digit + (digit < 10 ? '0' : (conversion == 'x' ? 'a' : 'A') - 10);
      }
      if (precision < 0) precision = zeros && !left && width - negative > 1 ? width - negative : 1;
      if (precision > size) leading = precision - size;
    }
    int padding = width - negative - leading - size;
    put(&out, " ", 0, left ? 0 : padding);
    put(&out, "-", 0, negative);
    put(&out, "0", 0, leading);
    put(&out, text, 1, size);
    put(&out, " ", 0, left ? padding : 0);
  }
  flush(&out);
  if (out.count > INT_MAX) errno = EOVERFLOW;
  return out.failed || out.count > INT_MAX ? -1 : out.count;
}
