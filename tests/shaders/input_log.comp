#version 460
// Shows the buttons and keys as a colour, and lists each change: keys from bit 0, buttons from 14.
// The offsets are the manual's.
//!buffer 1 1024
//!pass note 1
//!pass show screen draw
layout(push_constant) uniform Push {
    layout(offset = 60) uint buttons;
    layout(offset = 76) uint keys;
};
layout(binding = 0, rgba8) uniform image2D target;
layout(binding = 1) buffer Log { uint entries[]; }; // the first is their count

void main()
{
#ifdef PASS_NOTE
    const uint state = keys | buttons << 14;
    if (state != entries[entries[0]]) entries[++entries[0]] = state;
#else
    imageStore(target, ivec2(gl_GlobalInvocationID), vec4(buttons, keys & 255, keys >> 8, 0) / 255);
#endif
}
