// wasm-ld 19 cannot leave a thread-local variable undefined in an object that it links, and every C++ handler uses this one.
// The unwinder's own definition takes its place in the end.
__attribute__((weak)) _Thread_local unsigned long __wasm_lpad_context[3];
