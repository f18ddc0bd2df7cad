// Each workgroup adds up its tile of 128 values. Combining many values into one is a reduction.
// Do it as a tree: 64 invocations each add a pair, then 32 add pairs of those sums, and so on, so
// that 7 steps do the work of 127.
// Budget: 32 shared accesses and 1 buffer read an invocation, and no bank conflict.
#version 460

const uint TILE = 128;

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; }; // one for each workgroup
layout(push_constant) uniform Push { uint count; };

shared float tile[TILE];

void main()
{
    const uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x;
    tile[local] = i < count ? values[i] : 0;
    barrier();
    // TODO: this is right, but one invocation does all the work while 127 wait.
    if (local == 0)
        for (uint k = 1; k < TILE; k++) tile[0] += tile[k];
    if (local == 0) sums[gl_WorkGroupID.x] = tile[0];
}
