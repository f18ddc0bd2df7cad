// Compares what an answer wrote with the CPU's result, and shows where they part.
#ifndef COMPARE_H
#define COMPARE_H

#include "case.h"

bool word_matches(const Buffer *buffer, uint32_t i);
// The first output with a wrong word, or NULL.
const Buffer *first_wrong(const Case *c);
void difference_print(const Case *c, const Buffer *wrong);

#endif
