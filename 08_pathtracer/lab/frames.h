// Two frames in flight.
#ifndef LAB_FRAMES_H
#define LAB_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/bounds.h"
#include "base/options.h"
#include "gpu/commands.h"
#include "gpu/device.h"
#include "gpu/job.h"
#include "shader/push.h"
#include "window/swapchain.h"
#include "window/window.h"

// The host records one frame while the GPU runs the last, so frames take turns in two slots.
typedef struct {
    Commands slots[FRAMES_IN_FLIGHT];
    uint32_t slot;       // that of the frame being recorded
    Swapchain swapchain; // stays empty without a window
} Frames;

Frames frames_create(const Gpu *gpu);

void frames_destroy(const Gpu *gpu, const Frames *frames);

// Takes the next slot, once the GPU is done with the frame that last used it. A window that has no
// image to lend gives NULL: then there is no frame, and nothing is drawn, counted or captured.
Commands *frame_begin(const Gpu *gpu, const Window *window, Frames *frames);

// Push constants, passes, and then the target goes to the window if there is one.
// It fails only if a file cannot be loaded.
bool frame_draw(const Gpu *gpu, const Options *options, Moment moment, Job *job, Frames *frames);

#endif
