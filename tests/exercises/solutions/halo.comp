// Blur: each result is the sum of the 9 elements from 4 before it to 4 after it. Places outside the
// list count as 0. Neighbours need nearly the same elements, so a workgroup should fetch them once,
// into shared memory: its tile of 64, and the 4 on either side of it, which are called the halo.
// Budget: 3 buffer reads and 1 write an invocation.
#version 460

const int TILE = 64, RADIUS = 4;

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { int count; };

shared uint tile[RADIUS + TILE + RADIUS];

uint fetch(int i)
{
    return i >= 0 && i < count ? source[i] : 0;
}

void main()
{
    const int i = int(gl_GlobalInvocationID.x), local = int(gl_LocalInvocationID.x);
    tile[local] = fetch(i - RADIUS);
    if (local < 2 * RADIUS) tile[TILE + local] = fetch(i - RADIUS + TILE);
    barrier();
    if (i >= count) return; // only now: those past the end had their part of the tile to fill
    uint sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += tile[local + k];
    result[i] = sum;
}
