// A sum of samples that lasts across frames.
#ifndef LAB_ACCUMULATION_H
#define LAB_ACCUMULATION_H

#include <stdint.h>

#include "../base/options.h"
#include "../shader/push.h"
#include "job.h"

// Returns the index of the sample that this frame adds, or else of the last one that was added.
uint32_t sum_advance(const Options *options, const Moment *moment, Job *job);

#endif
