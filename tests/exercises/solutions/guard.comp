// A path has `count` heights, and so one step fewer. Store how far each step climbs.
// The host wants one invocation for each height, but workgroups come whole: for 6 heights it has
// to start 64 invocations.
#version 460

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Heights { float heights[]; };
layout(binding = 1) writeonly buffer Steps { float steps[]; };
layout(push_constant) uniform Push { uint count; };

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    if (i + 1 >= count) return;
    steps[i] = heights[i + 1] - heights[i];
}
