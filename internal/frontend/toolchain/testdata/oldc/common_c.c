// Nothing but the common variable asks for this file.
int preset = 42;
