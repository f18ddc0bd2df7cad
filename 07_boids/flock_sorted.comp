#version 460
// A murmuration of a million birds, sorted by grid cell on every frame. Neighbours in the sky are
// then neighbours in memory: a search is nine runs of consecutive birds, and the invocations of a
// subgroup read the same runs together. The rules and their tunables are in flock/rules.glsl.
//!nbody 1048576
#include "flock/rules.glsl"
#include "flock/grid.glsl"
//!const SORT_LENGTH count
//!const SORT_KEYS CELLS
//!buffer 5 4*count
//!buffer 6 32*count

layout(binding = 5) buffer Order { uint order[]; }; // indices into birds_in, cell by cell
layout(binding = 6) buffer Sorted { Bird sorted[]; };

uint sort_key(uint i) { return cell_index(cell_of(birds_in[i].position.xyz)); }
void sort_place(uint i, uint slot) { order[slot] = i; }
#include "sort.glsl"

// Within a cell the sort's order is whichever way the atomics fell. Float sums depend on their
// order and a flock magnifies the difference, so birds take their places by index: runs repeat.
//!pass gather count
#ifdef PASS_GATHER
layout(local_size_x = 128) in;
void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= push.particleCount) return;
    uint cell = sort_tickets[i].key, place = sort_starts[cell], end = sort_starts[cell + 1];
    for (uint slot = place; slot < end; slot++) place += uint(order[slot] < i);
    sorted[place] = birds_in[i];
}
#endif

//!pass integrate count
#ifdef PASS_INTEGRATE
layout(local_size_x = 128) in;

void search(inout Neighbours seen, vec3 position, uint first_cell, uint last_cell)
{
    uint end = sort_starts[last_cell + 1];
    for (uint other = sort_starts[first_cell]; other < end; other++) {
        vec3 offset = sorted[other].position.xyz - position;
        if (in_sight(offset)) notice(seen, offset, sorted[other].velocity.xyz);
    }
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= push.particleCount) return;
    Bird bird = sorted[i];
    Neighbours seen = NOBODY;
    ivec3 low, high;
    cells_around(bird.position.xyz, low, high);
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            uint row = cell_index(ivec3(0, y, z));
            search(seen, bird.position.xyz, row + low.x, row + high.x);
        }
    }
    birds_out[i] = fly(bird, seen); // still sorted, so the next frame's sort has little to move
}
#endif

#include "flock/draw.glsl"
