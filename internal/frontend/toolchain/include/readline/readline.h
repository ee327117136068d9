/* Enough of readline for a prompt. The terminal does the editing, and there is no history. */
#ifndef EMTERP_READLINE_H
#define EMTERP_READLINE_H
#include <emterp.h>
__EMTERP_BEGIN

extern const char *rl_readline_name;
char *readline(const char *prompt);
void add_history(const char *line);
void using_history(void);
void clear_history(void);

__EMTERP_END
#endif
