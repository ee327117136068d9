/* For a program with a main, which the host may call before that, but not after it. */
void __emterp_before_main(void);
__attribute__((__export_name__("__emterp_construct"))) void __emterp_construct(void) { __emterp_before_main(); }
__attribute__((__destructor__)) static void note_exit(void) { __emterp_state.has_exited = 1; }
