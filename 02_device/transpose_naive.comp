// The transpose as you would first write it. Neighbouring invocations read neighbouring words, but
// they write a whole row apart, so each 4-byte write costs a memory transaction of its own.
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
    for (uint i = 0; i < STEPS; i++) {
        const uvec2 at = first + uvec2(0, i * ROWS);
        if (all(lessThan(at, size))) result[at.x * size.y + at.y] = source[at.y * size.x + at.x];
    }
}
