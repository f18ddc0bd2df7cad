// Square each element of `source`, add 1, and store that at the same index of `result`.
// There is no loop to write: the host starts one invocation for each element, and each runs `main`.
#version 460

layout(local_size_x = 4) in; // invocations in a workgroup: few, so that the examples stay small

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };

void main()
{
    // This invocation's number in the whole dispatch. It is short for
    // gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x.
    const uint i = gl_GlobalInvocationID.x;
    result[i] = source[i]; // TODO
}
