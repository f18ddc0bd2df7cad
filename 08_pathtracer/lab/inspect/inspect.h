// --inspect: a shader's faults and costs, found with no device.
#ifndef LAB_INSPECT_H
#define LAB_INSPECT_H

#include "../base/options.h"

// Prints the report, writes what the options ask for, and returns the exit status.
int inspect(const Options *options, const char *path);

#endif
