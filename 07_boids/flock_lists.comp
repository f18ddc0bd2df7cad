#version 460
// A murmuration that finds neighbours through a linked list in each cell of a grid. The work grows
// with the count, not its square, but every link is a read from a random place, and the next read
// has to wait for it. The rules and their tunables are in flock/rules.glsl.
// `//!nbody` gives bindings 1 to 3, and flock/draw.glsl takes 4.
//!nbody 262144
#include "flock/rules.glsl"
#include "flock/grid.glsl"
// `clear` zeroes a buffer before each frame, and `count` is the number of birds.
//!buffer 5 4*CELLS clear
//!buffer 6 4*count

// A link is a bird's index plus one, so that a cleared buffer is a grid of empty lists.
layout(binding = 5) buffer Heads { uint heads[]; };
layout(binding = 6) buffer Links { uint next[]; };

//!pass link count
#ifdef PASS_LINK
layout(local_size_x = 128) in;
void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= push.particleCount) return;
    // The bird becomes the head of its list and points to the old one. It is the head before its
    // own link is written, so the lists may be walked only in a later pass.
    next[i] = atomicExchange(heads[cell_index(cell_of(birds_in[i].position.xyz))], i + 1);
}
#endif

//!pass integrate count
#ifdef PASS_INTEGRATE
layout(local_size_x = 128) in;

void search(inout Neighbours seen, vec3 position, ivec3 cell)
{
    for (uint link = heads[cell_index(cell)]; link != 0; link = next[link - 1]) {
        vec3 offset = birds_in[link - 1].position.xyz - position;
        if (in_sight(offset)) notice(seen, offset, birds_in[link - 1].velocity.xyz);
    }
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= push.particleCount) return;
    Bird bird = birds_in[i];
    Neighbours seen = NOBODY;
    ivec3 low, high;
    cells_around(bird.position.xyz, low, high);
    for (int z = low.z; z <= high.z; z++)
        for (int y = low.y; y <= high.y; y++)
            for (int x = low.x; x <= high.x; x++) search(seen, bird.position.xyz, ivec3(x, y, z));
    birds_out[i] = fly(bird, seen);
}
#endif

#include "flock/draw.glsl"
