// Reading a shader, and pasting in the files that it includes.
#ifndef LAB_INCLUDES_H
#define LAB_INCLUDES_H

#include "source.h"

// Reads a shader and its includes. It prints nothing, since it runs many times a second.
Source *source_read(const char *program, const char *path);

#endif
