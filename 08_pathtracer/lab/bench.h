// Timing each pass, for --bench.
#ifndef LAB_BENCH_H
#define LAB_BENCH_H

#include <stdbool.h>

#include "base/options.h"
#include "gpu/device.h"
#include "gpu/job.h"
#include "window/controls.h"

// Draws frames with no window, and keeps their timestamps. Those of a frame can be read only when
// its slot comes round again, so the last two turns draw nothing.
bool bench(const Options *options, const Gpu *gpu, Controls *controls, Job *job);

#endif
