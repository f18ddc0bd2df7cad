#version 460
// radix_sort.glsl at work: binding 1 gets the LENGTH keys at binding 0, in ascending order. With
// `-D VALUES=1`, binding 2 has a word for each key, and 3 gets those in the keys' new order. The
// keys are random and the values count up, unless --load replaces them. There is no picture.
//!const LENGTH 65536
//!const VALUES 0
//!buffer 0 4*LENGTH
//!buffer 1 4*LENGTH
// A buffer cannot be empty, so with no values these two hold one word.
//!buffer 2 4+4*(LENGTH-1)*VALUES
//!buffer 3 4+4*(LENGTH-1)*VALUES

//!pass fill LENGTH/32 once
#ifdef PASS_FILL
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Keys { uint keys[]; };
layout(binding = 2) writeonly buffer Values { uint values[]; };

void main()
{
    for (uint i = gl_GlobalInvocationID.x; i < LENGTH; i += 128 * gl_NumWorkGroups.x) {
        uint bits = i + 1;
        for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x9E3779B1u;
        keys[i] = bits ^ bits >> 16;
        if (VALUES == 1) values[i] = i;
    }
}
#endif

//!const RADIX_LENGTH LENGTH
//!const RADIX_VALUES VALUES
#define RADIX_FROM 0
#define RADIX_TO 1
#define RADIX_VALUES_FROM 2
#define RADIX_VALUES_TO 3
#include <radix_sort.glsl>
