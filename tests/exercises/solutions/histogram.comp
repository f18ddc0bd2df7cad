// Count how many values end in each of the 10 digits. The bins start at 0.
// Atomics on one word take turns, so here the whole GPU queues at ten words. Privatise them: give
// each workgroup bins of its own in shared memory, and add those to the buffer at the end.
// Budget: 10 buffer atomics a workgroup, and the reads shared evenly.
//!const LENGTH 4000
//!const TILE 64
//!buffer 0 4*LENGTH
//!buffer 1 40 clear
//!pass count 4*TILE
#version 460

const uint BINS = 10;

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Bins { uint bins[]; };

shared uint own_bins[BINS];

void main()
{
    const uint local = gl_LocalInvocationID.x;
    if (local < BINS) own_bins[local] = 0;
    barrier();
    for (uint i = gl_GlobalInvocationID.x; i < LENGTH; i += gl_NumWorkGroups.x * TILE)
        atomicAdd(own_bins[values[i] % BINS], 1);
    barrier();
    if (local < BINS) atomicAdd(bins[local], own_bins[local]);
}
