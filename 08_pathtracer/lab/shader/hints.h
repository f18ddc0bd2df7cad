// Hints and warnings about the known ways in which a shader goes wrong.
#ifndef LAB_HINTS_H
#define LAB_HINTS_H

#include <stdbool.h>
#include <stdint.h>

#include "../base/options.h"
#include "header.h"
#include "source.h"
#include "spirv.h"

// Warns of what the text and the header show, before anything is compiled.
void hints_for_source(const Options *options, const Source *source, const Header *header);

// Suggests a cause, after the compiler has refused the source.
void hints_for_errors(const Source *source);

// Warns of what a compiled pass shows.
bool hints_for_module(const Options *options, const Source *source, const Header *header,
                      uint32_t pass, const Spirv *spirv);

#endif
