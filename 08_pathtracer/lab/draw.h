// The frame loop.
#ifndef LAB_DRAW_H
#define LAB_DRAW_H

#include <stdbool.h>

#include "base/options.h"
#include "gpu/device.h"
#include "gpu/job.h"
#include "gpu/watch.h"
#include "window/controls.h"
#include "window/window.h"

// Draws frames until the last one, or until the user stops it.
bool draw(const Options *options, const Gpu *gpu, const Window *window, Controls *controls,
          Watch *watch, Job *job);

#endif
