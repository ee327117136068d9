// The names that Debian's programs take from glibc and BSD.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <error.h>
#include <ftw.h>
#include <libintl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/cdefs.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <sys/termios.h>
#include <unistd.h>
#include <wait.h>

static struct item {
  char name;
  SLIST_ENTRY(item) single;
  LIST_ENTRY(item) both;
  STAILQ_ENTRY(item) queued;
  TAILQ_ENTRY(item) tail;
} a = {.name = 'a'}, b = {.name = 'b'}, c = {.name = 'c'}, d = {.name = 'd'};

#define EXPECT(want, loop) do { \
  char text[8] = "", *end = text; \
  struct item *at; \
  loop *end++ = at->name; \
  assert(strcmp(text, want) == 0); \
} while (0)

static void lists(void) {
  SLIST_HEAD(, item) single = SLIST_HEAD_INITIALIZER(single);
  SLIST_INSERT_HEAD(&single, &c, single);
  SLIST_INSERT_HEAD(&single, &a, single);
  SLIST_INSERT_AFTER(&a, &b, single);
  SLIST_REMOVE(&single, &c, item, single);
  EXPECT("ab", SLIST_FOREACH(at, &single, single));

  LIST_HEAD(, item) both = LIST_HEAD_INITIALIZER(both);
  LIST_INSERT_HEAD(&both, &b, both);
  LIST_INSERT_BEFORE(&b, &a, both);
  LIST_INSERT_AFTER(&b, &c, both);
  LIST_REMOVE(&b, both);
  LIST_REMOVE(LIST_FIRST(&both), both);
  EXPECT("c", LIST_FOREACH(at, &both, both));

  STAILQ_HEAD(, item) queued = STAILQ_HEAD_INITIALIZER(queued);
  STAILQ_INSERT_HEAD(&queued, &a, queued);
  STAILQ_INSERT_AFTER(&queued, &a, &b, queued);
  STAILQ_REMOVE(&queued, &b, item, queued);
  STAILQ_INSERT_TAIL(&queued, &c, queued);
  STAILQ_REMOVE_HEAD(&queued, queued);
  EXPECT("c", STAILQ_FOREACH(at, &queued, queued));

  TAILQ_HEAD(items, item) tail = TAILQ_HEAD_INITIALIZER(tail), more = TAILQ_HEAD_INITIALIZER(more);
  assert(TAILQ_LAST(&tail, items) == NULL);
  TAILQ_INSERT_TAIL(&tail, &b, tail);
  TAILQ_INSERT_BEFORE(&b, &a, tail);
  TAILQ_INSERT_HEAD(&more, &c, tail);
  TAILQ_INSERT_AFTER(&more, &c, &d, tail);
  TAILQ_CONCAT(&tail, &more, tail);
  EXPECT("dcba", TAILQ_FOREACH_REVERSE(at, &tail, items, tail));
  TAILQ_REMOVE(&tail, &d, tail);
  TAILQ_REMOVE(&tail, TAILQ_FIRST(&tail), tail);
  TAILQ_INSERT_TAIL(&tail, &a, tail);
  EXPECT("bca", TAILQ_FOREACH(at, &tail, tail));
  assert(TAILQ_EMPTY(&more));
}

static void messages(void) {
  assert(strcmp(program_invocation_short_name, "program") == 0);
  assert(strcmp(ngettext("file", "files", 2), "files") == 0);
  assert(strcmp(bindtextdomain("game", "/locale"), "/locale") == 0 && strcmp(bindtextdomain("game", NULL), "/locale") == 0);
  assert(strcmp(textdomain(NULL), "messages") == 0);

  assert(freopen("/errors", "w+", stderr));
  error(0, 0, "%d left", 3);
  error_at_line(0, EPERM, "map", 7, "stuck");
  char text[100] = "";
  rewind(stderr);
  assert(fread(text, 1, sizeof text - 1, stderr) > 0 && error_message_count == 2);
  assert(strcmp(text, "program: 3 left\nprogram:map:7: stuck: Operation not permitted\n") == 0);
}

static int visited;
static int count __P((const char *, const struct stat *, int));
static int count(const char *path, const struct stat *status, int kind) { return visited += kind == FTW_F ? 10 : 1, 0; }

static void files(void) {
  assert(mkdir("/tree", 0777) == 0 && chdir("/tree") == 0);
  assert(strcmp(get_current_dir_name(), "/tree") == 0);
  char *name = tempnam("/tree", "scores");
  assert(name && strncmp(name, "/tree/score", 11) == 0 && fclose(fopen(name, "w")) == 0);
  assert(ftw("/tree", count, 4) == 0 && visited == 11);
}

int main(void) {
  lists();
  messages();
  files();
  puts("ok");
}
