// Count the bodies whose speed is above the limit. The host has set `fast` to 0.
// GLSL's atomic functions for buffers and shared memory take the word itself, and no pointer:
// atomicAdd(word, n), atomicMax(word, n), and so on.
#version 460

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Speeds { uint speeds[]; };
layout(binding = 1) buffer Fast { uint fast; };
layout(push_constant) uniform Push { uint count, limit; };

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    // TODO: on one thread this would be right. Check it as it is, and then mend it.
    if (i < count && speeds[i] > limit) fast += 1;
}
