// Copy `count` words. Each workgroup has a share of 512, so each of its invocations moves 8.
// A GPU steps 32 neighbouring invocations through a line together, and fetches memory in blocks of
// 32 words. Each block that they touch in one step costs a transaction.
// Budget: 1 transaction for each step of 32 neighbours, and 8 reads and 8 writes an invocation.
#version 460

const uint GROUP = 64, STEPS = 8;

layout(local_size_x = GROUP) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { uint count; };

void main()
{
    const uint share = gl_WorkGroupID.x * GROUP * STEPS, local = gl_LocalInvocationID.x;
    for (uint k = 0; k < STEPS; k++) {
        const uint i = share + k * GROUP + local; // in a step, neighbours take neighbouring words
        if (i < count) result[i] = source[i];
    }
}
