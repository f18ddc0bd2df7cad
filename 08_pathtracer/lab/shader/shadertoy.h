// Rewriting a Shadertoy file so that it means what it means in WebGL.
#ifndef LAB_SHADERTOY_H
#define LAB_SHADERTOY_H

#include <stdint.h>

#include "../base/text.h"
#include "source.h"

// If the source is a Shadertoy file, gives the pixels that one of its workgroups covers.
void shadertoy_tile(const Source *source, uint32_t size[3]);

// Returns the prelude, followed by the preprocessed text as rewritten.
Text shadertoy_rewrite(const char *path, const char *prelude, const char *text);

// A Shadertoy file's names get prefixes when it is rewritten. Messages speak without them.
void prefixes_strip(char *text);

#endif
