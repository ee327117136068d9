/* The counterpart of begin_code.h, which leaves nothing to undo. */
