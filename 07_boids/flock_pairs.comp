#version 460
// A murmuration in which every bird looks at every other. It is the plainest search, and its cost
// grows with the square of the count. The rules and their tunables are in flock/rules.glsl.
//!nbody 32768 allpairs
#include "flock/rules.glsl"

//!pass integrate count
#ifdef PASS_INTEGRATE
const uint TILE = 128;
layout(local_size_x = TILE) in;
shared Bird tile[TILE];

void main()
{
    // Invocations past the last bird stay to the end: the barriers need the whole workgroup.
    uint i = gl_GlobalInvocationID.x, last = push.particleCount - 1;
    Bird bird = birds_in[min(i, last)];
    Neighbours seen = NOBODY;
    for (uint first = 0; first <= last; first += TILE) {
        tile[gl_LocalInvocationIndex] = birds_in[min(first + gl_LocalInvocationIndex, last)];
        barrier();
        uint filled = min(TILE, push.particleCount - first);
        for (uint other = 0; other < filled; other++) {
            vec3 offset = tile[other].position.xyz - bird.position.xyz;
            if (in_sight(offset)) notice(seen, offset, tile[other].velocity.xyz);
        }
        barrier();
    }
    if (i <= last) birds_out[i] = fly(bird, seen);
}
#endif

#include "flock/draw.glsl"
