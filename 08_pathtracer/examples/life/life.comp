#version 460
// Conway's Game of Life on a wrapping board. Paint cells with the left button.
//!size 320 180
//!image 1 r32ui
//!image 2 r32ui
//!swap 1 2
#include <push.glsl>
#include <random.glsl>
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1, r32ui) uniform readonly uimage2D before;
layout(binding = 2, r32ui) uniform writeonly uimage2D after;
void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = imageSize(before);
    uint self = imageLoad(before, at).x, sum = 0; // the sum is of all nine cells
    for (int i = 0; i < 9; i++)
        sum += imageLoad(before, (at + size + ivec2(i % 3, i / 3) - 1) % size).x;
    bool alive = sum == 3 || (sum == 4 && self == 1);
    bool painted = (push.buttons & 1) != 0 && distance(vec2(at), push.mouse * size) < 4;
    if (push.frame == 0 || painted) alive = scramble(random_stream(at, push.frame)).x % 3 == 0;
    imageStore(after, at, uvec4(alive));
    imageStore(target, at, alive ? vec4(1, 0.85, 0.5, 1) : vec4(0.03, 0.05, 0.1 + 0.3 * self, 1));
}
