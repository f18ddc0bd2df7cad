// A plain copy. It moves the same bytes as a transpose, all in the order that memory likes best,
// so its time is the one to aim at.
#version 460

#ifndef ROWS
#define ROWS 4 // rows of invocations in a workgroup: 1, 2, 4, 8, 16 or 32
#endif

const uint TILE = 32; // the host dispatches one workgroup for each 32x32 tile
const uint STEPS = TILE / ROWS; // elements that one invocation moves

layout(local_size_x = TILE, local_size_y = ROWS) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { uvec2 size; }; // the source's width and height

void main()
{
    const uvec2 first = gl_WorkGroupID.xy * TILE + gl_LocalInvocationID.xy;

    // All loads come before the first store, so that their long waits for memory overlap.
    uint held[STEPS];
    for (uint i = 0; i < STEPS; i++) {
        const uvec2 at = first + uvec2(0, i * ROWS);
        if (all(lessThan(at, size))) held[i] = source[at.y * size.x + at.x];
    }
    for (uint i = 0; i < STEPS; i++) {
        const uvec2 at = first + uvec2(0, i * ROWS);
        if (all(lessThan(at, size))) result[at.y * size.x + at.x] = held[i];
    }
}
