// Marking a shader for --debug, so that the layer's reports can be traced to a line and a pass.
#ifndef LAB_MARKS_H
#define LAB_MARKS_H

#include <stdint.h>

#include "../base/text.h"
#include "spirv.h"

// Opens each format string, with the number of its line after it.
#define LINE_MARK "@line "

// A copy of the text in which each string names its line.
Text strings_mark(const char *glsl);

// Names the pass in a module's file name, and makes its atomics visible to the layer.
void module_mark(Spirv *spirv, uint32_t pass);

#endif
