/* BSD's intrusive lists, as queue(3) describes them. The members have the names that programs use. */
#ifndef _SYS_QUEUE_H
#define _SYS_QUEUE_H
#include <stddef.h>

/* Singly linked */
#define SLIST_HEAD(name, type) struct name { struct type *slh_first; }
#define SLIST_HEAD_INITIALIZER(head) {NULL}
#define SLIST_ENTRY(type) struct { struct type *sle_next; }
#define SLIST_FIRST(head) ((head)->slh_first)
#define SLIST_NEXT(item, link) ((item)->link.sle_next)
#define SLIST_INIT(head) ((void)(SLIST_FIRST(head) = NULL))
#define SLIST_EMPTY(head) (SLIST_FIRST(head) == NULL)
#define SLIST_FOREACH(at, head, link) for ((at) = SLIST_FIRST(head); (at); (at) = SLIST_NEXT(at, link))
#define SLIST_FOREACH_SAFE(at, head, link, next) for ((at) = SLIST_FIRST(head); (at) && ((next) = SLIST_NEXT(at, link), 1); (at) = (next))
#define __SLIST_PUT(slot, item, link) ((void)(SLIST_NEXT(item, link) = (slot), (slot) = (item)))
#define SLIST_INSERT_HEAD(head, item, link) __SLIST_PUT(SLIST_FIRST(head), item, link)
#define SLIST_INSERT_AFTER(old, item, link) __SLIST_PUT(SLIST_NEXT(old, link), item, link)
#define SLIST_REMOVE_HEAD(head, link) ((void)(SLIST_FIRST(head) = SLIST_NEXT(SLIST_FIRST(head), link)))
#define SLIST_REMOVE(head, item, type, link) do { \
  struct type **__slot = &SLIST_FIRST(head), *__item = (item); \
  while (*__slot != __item) __slot = &SLIST_NEXT(*__slot, link); \
  *__slot = SLIST_NEXT(__item, link); \
} while (0)

/* Doubly linked. An item points back at the pointer that leads to it. */
#define LIST_HEAD(name, type) struct name { struct type *lh_first; }
#define LIST_HEAD_INITIALIZER(head) {NULL}
#define LIST_ENTRY(type) struct { struct type *le_next, **le_prev; }
#define LIST_FIRST(head) ((head)->lh_first)
#define LIST_NEXT(item, link) ((item)->link.le_next)
#define LIST_INIT(head) ((void)(LIST_FIRST(head) = NULL))
#define LIST_EMPTY(head) (LIST_FIRST(head) == NULL)
#define LIST_FOREACH(at, head, link) for ((at) = LIST_FIRST(head); (at); (at) = LIST_NEXT(at, link))
#define LIST_FOREACH_SAFE(at, head, link, next) for ((at) = LIST_FIRST(head); (at) && ((next) = LIST_NEXT(at, link), 1); (at) = (next))
#define __LIST_PUT(slot, item, link) do { \
  __typeof__(&LIST_NEXT(item, link)) __slot = (slot); \
  __typeof__(*__slot) __item = (item); \
  __item->link.le_prev = __slot; \
  if ((__item->link.le_next = *__slot)) (*__slot)->link.le_prev = &__item->link.le_next; \
  *__slot = __item; \
} while (0)
#define LIST_INSERT_HEAD(head, item, link) __LIST_PUT(&LIST_FIRST(head), item, link)
#define LIST_INSERT_AFTER(old, item, link) __LIST_PUT(&LIST_NEXT(old, link), item, link)
#define LIST_INSERT_BEFORE(old, item, link) __LIST_PUT((old)->link.le_prev, item, link)
#define LIST_REMOVE(item, link) do { \
  __typeof__((item)->link) __links = (item)->link; \
  if (__links.le_next) __links.le_next->link.le_prev = __links.le_prev; \
  *__links.le_prev = __links.le_next; \
} while (0)

/* Singly linked, with a pointer to the last link */
#define STAILQ_HEAD(name, type) struct name { struct type *stqh_first, **stqh_last; }
#define STAILQ_HEAD_INITIALIZER(head) {NULL, &(head).stqh_first}
#define STAILQ_ENTRY(type) struct { struct type *stqe_next; }
#define STAILQ_FIRST(head) ((head)->stqh_first)
#define STAILQ_NEXT(item, link) ((item)->link.stqe_next)
#define STAILQ_INIT(head) ((void)(*((head)->stqh_last = &STAILQ_FIRST(head)) = NULL))
#define STAILQ_EMPTY(head) (STAILQ_FIRST(head) == NULL)
#define STAILQ_FOREACH(at, head, link) for ((at) = STAILQ_FIRST(head); (at); (at) = STAILQ_NEXT(at, link))
#define STAILQ_FOREACH_SAFE(at, head, link, next) for ((at) = STAILQ_FIRST(head); (at) && ((next) = STAILQ_NEXT(at, link), 1); (at) = (next))
#define __STAILQ_PUT(head, slot, item, link) do { \
  __typeof__((head)->stqh_last) __slot = (slot); \
  __typeof__(*__slot) __item = (item); \
  if (!(__item->link.stqe_next = *__slot)) (head)->stqh_last = &__item->link.stqe_next; \
  *__slot = __item; \
} while (0)
#define STAILQ_INSERT_HEAD(head, item, link) __STAILQ_PUT(head, &STAILQ_FIRST(head), item, link)
#define STAILQ_INSERT_TAIL(head, item, link) __STAILQ_PUT(head, (head)->stqh_last, item, link)
#define STAILQ_INSERT_AFTER(head, old, item, link) __STAILQ_PUT(head, &STAILQ_NEXT(old, link), item, link)
#define STAILQ_REMOVE_HEAD(head, link) do { \
  if (!(STAILQ_FIRST(head) = STAILQ_NEXT(STAILQ_FIRST(head), link))) STAILQ_INIT(head); \
} while (0)
#define STAILQ_REMOVE(head, item, type, link) do { \
  struct type **__slot = &STAILQ_FIRST(head), *__item = (item); \
  while (*__slot != __item) __slot = &STAILQ_NEXT(*__slot, link); \
  if (!(*__slot = STAILQ_NEXT(__item, link))) (head)->stqh_last = __slot; \
} while (0)
#define STAILQ_CONCAT(head, more) do { \
  if (STAILQ_EMPTY(more)) break; \
  *(head)->stqh_last = STAILQ_FIRST(more); \
  (head)->stqh_last = (more)->stqh_last; \
  STAILQ_INIT(more); \
} while (0)

/* NetBSD's name for those */
#define SIMPLEQ_HEAD STAILQ_HEAD
#define SIMPLEQ_HEAD_INITIALIZER STAILQ_HEAD_INITIALIZER
#define SIMPLEQ_ENTRY STAILQ_ENTRY
#define SIMPLEQ_FIRST STAILQ_FIRST
#define SIMPLEQ_NEXT STAILQ_NEXT
#define SIMPLEQ_INIT STAILQ_INIT
#define SIMPLEQ_EMPTY STAILQ_EMPTY
#define SIMPLEQ_FOREACH STAILQ_FOREACH
#define SIMPLEQ_FOREACH_SAFE STAILQ_FOREACH_SAFE
#define SIMPLEQ_INSERT_HEAD STAILQ_INSERT_HEAD
#define SIMPLEQ_INSERT_TAIL STAILQ_INSERT_TAIL
#define SIMPLEQ_INSERT_AFTER STAILQ_INSERT_AFTER
#define SIMPLEQ_REMOVE_HEAD STAILQ_REMOVE_HEAD
#define SIMPLEQ_REMOVE STAILQ_REMOVE

/* Doubly linked, with a pointer to the last link */
#define TAILQ_HEAD(name, type) struct name { struct type *tqh_first, **tqh_last; }
#define TAILQ_HEAD_INITIALIZER(head) {NULL, &(head).tqh_first}
#define TAILQ_ENTRY(type) struct { struct type *tqe_next, **tqe_prev; }
#define TAILQ_FIRST(head) ((head)->tqh_first)
#define TAILQ_NEXT(item, link) ((item)->link.tqe_next)
#define TAILQ_INIT(head) ((void)(*((head)->tqh_last = &TAILQ_FIRST(head)) = NULL))
#define TAILQ_EMPTY(head) (TAILQ_FIRST(head) == NULL)
#define TAILQ_FOREACH(at, head, link) for ((at) = TAILQ_FIRST(head); (at); (at) = TAILQ_NEXT(at, link))
#define TAILQ_FOREACH_SAFE(at, head, link, next) for ((at) = TAILQ_FIRST(head); (at) && ((next) = TAILQ_NEXT(at, link), 1); (at) = (next))
/* A link begins a head or an entry. The pointer after it leads to the link that points at its owner, or at the last item. */
#define __TAILQ_OWNER(slot) (*((__typeof__(slot) *)(slot))[1])
#define TAILQ_LAST(head, name) __TAILQ_OWNER((head)->tqh_last)
#define TAILQ_PREV(item, name, link) __TAILQ_OWNER((item)->link.tqe_prev)
#define TAILQ_FOREACH_REVERSE(at, head, name, link) for ((at) = TAILQ_LAST(head, name); (at); (at) = TAILQ_PREV(at, name, link))
#define __TAILQ_PUT(slot, item, link, back) do { \
  __typeof__(&TAILQ_NEXT(item, link)) __slot = (slot); \
  __typeof__(*__slot) __item = (item); \
  __item->link.tqe_prev = __slot; \
  __item->link.tqe_next = *__slot; \
  *(*__slot ? &(*__slot)->link.tqe_prev : (back)) = &__item->link.tqe_next; \
  *__slot = __item; \
} while (0)
#define TAILQ_INSERT_HEAD(head, item, link) __TAILQ_PUT(&TAILQ_FIRST(head), item, link, &(head)->tqh_last)
#define TAILQ_INSERT_TAIL(head, item, link) __TAILQ_PUT((head)->tqh_last, item, link, &(head)->tqh_last)
#define TAILQ_INSERT_AFTER(head, old, item, link) __TAILQ_PUT(&TAILQ_NEXT(old, link), item, link, &(head)->tqh_last)
#define TAILQ_INSERT_BEFORE(old, item, link) __TAILQ_PUT((old)->link.tqe_prev, item, link, &(old)->link.tqe_prev)
#define TAILQ_REMOVE(head, item, link) do { \
  __typeof__((item)->link) __links = (item)->link; \
  *(__links.tqe_next ? &__links.tqe_next->link.tqe_prev : &(head)->tqh_last) = __links.tqe_prev; \
  *__links.tqe_prev = __links.tqe_next; \
} while (0)
#define TAILQ_CONCAT(head, more, link) do { \
  if (TAILQ_EMPTY(more)) break; \
  *(TAILQ_FIRST(more)->link.tqe_prev = (head)->tqh_last) = TAILQ_FIRST(more); \
  (head)->tqh_last = (more)->tqh_last; \
  TAILQ_INIT(more); \
} while (0)

#endif
