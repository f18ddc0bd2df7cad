// Explains the compile errors that habits from C cause in GLSL.
#ifndef HABITS_H
#define HABITS_H

// Prints advice, if it has any, for the compiler's first error. The others often follow from that.
void habits_explain(const char *messages);

#endif
