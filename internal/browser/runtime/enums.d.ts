// internal/bind/script writes this module. It has what a bound program's module exports besides load.
export {};
