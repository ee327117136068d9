// What the unwinder tells the report of an uncaught exception.
#include <emterp.h>
#include <stdint.h>
__EMTERP_BEGIN

enum { MAX_SITES = 64 };

// Where an exception was thrown, and the frames that it has reached since.
struct trail {
  void *exception;
  uint32_t throws; // the number of throws in the program up to this one
  uint32_t depth;  // the number of exceptions in flight, with this one
  uint32_t count;
  uint32_t sites[1 + MAX_SITES]; // the first is the unwinder's own
};

// Returns the innermost exception that is thrown and not yet caught, or NULL.
void *__emterp_in_flight(void);

// Keeps all trails as they are while on is set, so that the report can throw the current exception again.
void __emterp_freeze_trails(int on);

// Returns the trail of the exception that was thrown last, or NULL if newer ones have replaced it.
const struct trail *__emterp_last_trail(void);

__EMTERP_END
