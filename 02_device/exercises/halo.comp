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

uint fetch(int i)
{
    return i >= 0 && i < count ? source[i] : 0;
}

void main()
{
    const int i = int(gl_GlobalInvocationID.x), local = int(gl_LocalInvocationID.x);
    // TODO: this is right, but reads the buffer 9 times. Remember that every invocation of a
    // workgroup must reach a barrier(), even one that lies past the end of the list.
    if (i >= count) return;
    uint sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++) sum += fetch(i + k);
    result[i] = sum;
}
