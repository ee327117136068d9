/* There is nothing of begin_code.h to undo. */
