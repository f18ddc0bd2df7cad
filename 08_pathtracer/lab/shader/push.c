#include "push.h"

#include <stddef.h>

// C and GLSL lay the block out separately, and nothing but these offsets ties the two together.
#define PINNED(field, offset) _Static_assert(offsetof(Push, field) == (offset), #field " has moved")
PINNED(resolution, 0);
PINNED(mouse, 8);
PINNED(center, 16);
PINNED(zoom, 24);
PINNED(time, 28);
PINNED(delta_time, 32);
PINNED(frame, 36);
PINNED(particle_count, 40);
PINNED(fov_scale, 44);
PINNED(camera, 48);
PINNED(sample_index, 112);
PINNED(round, 116);
PINNED(center_low, 120);
_Static_assert(sizeof(Push) == 128, "Vulkan guarantees 128 bytes of push constants");

Push push_create(VkExtent2D size, const double center[2], double zoom)
{
    Push push = {
        .resolution = {(float)size.width, (float)size.height},
        .center = {(float)center[0], (float)center[1]},
        .zoom = (float)zoom,
    };
    // Through a volatile, or an optimiser may skip the rounding that is being measured.
    const volatile float *const rounded = push.center;
    for (int i = 0; i < 2; i++) push.center_low[i] = (float)(center[i] - rounded[i]);
    return push;
}
