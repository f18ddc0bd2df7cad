// The kernel of streaming.c. Each word is the state of a linear congruential generator, and is
// advanced by `rounds` steps. That can take as long as we like, and the CPU can still check it.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in; // with four words each, a workgroup covers 1 KiB
layout(buffer_reference, buffer_reference_align = 16) buffer Slot { uvec4 words[]; };
layout(push_constant) uniform Work {
    Slot slot; // a buffer's address, which is used like a pointer
    uint multiplier, increment, rounds;
};

void main()
{
    uvec4 state = slot.words[gl_GlobalInvocationID.x];
    for (uint i = 0; i < rounds; i++) state = state * multiplier + increment;
    slot.words[gl_GlobalInvocationID.x] = state;
}
