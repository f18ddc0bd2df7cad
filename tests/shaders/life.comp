#version 460
// Conway's Game of Life on a torus: a cell is born with three neighbours, and lives on with two.
//!size 6 6
//!image 1 r32ui
//!image 2 r32ui
//!swap 1 2
//!pass step screen

// Invariant read-then-write: a cell needs its neighbours as they were, and invocations run in no
// order. So a step reads one image and writes the other.
layout(binding = 1, r32ui) uniform uimage2D before;
layout(binding = 2, r32ui) uniform uimage2D after;

void main()
{
    const ivec2 at = ivec2(gl_GlobalInvocationID), size = imageSize(before);
    const uint self = imageLoad(before, at).x;
    uint around = -self;
    for (int k = 0; k < 9; k++)
        around += imageLoad(before, (at + size + ivec2(k % 3, k / 3) - 1) % size).x;
    imageStore(after, at, uvec4(around == 3 || (around == 2 && self == 1)));
}
