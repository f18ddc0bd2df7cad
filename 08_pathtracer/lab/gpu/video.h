// Video: reading one frame back while the next is drawn.
#ifndef LAB_VIDEO_H
#define LAB_VIDEO_H

#include <stdbool.h>
#include <stdint.h>

#include "../base/bounds.h"
#include "commands.h"
#include "device.h"
#include "program.h"
#include "resources.h"
#include "state.h"

typedef struct {
    Program program;
    VkFormat format; // of the target
    State state;     // binding 1 gets the target's pixels, made opaque
    Commands slots[FRAMES_IN_FLIGHT];
    Resource staging[FRAMES_IN_FLIGHT];
    uint64_t added, written; // frames
    bool closed;             // no more can be written
} Video;

// Whether or not this succeeds, video_destroy cleans up.
bool video_create(const Gpu *gpu, const Resource *target, Video *video);

// The GPU must be idle.
void video_destroy(const Gpu *gpu, const Video *video);

// Waits for the oldest frames, and writes them, until only `pending` are left.
bool video_flush(const Gpu *gpu, uint32_t pending, Video *video);

// Starts to read back the frame that was just submitted, and writes the one before it meanwhile.
bool video_add(const Gpu *gpu, const Resource *target, Video *video);

#endif
