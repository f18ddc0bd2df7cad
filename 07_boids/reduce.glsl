// Reduction: the sum of any number of words, modulo 2^32, in two passes that run where this file
// is included. It takes binding 28. Before the #include, as in sum.comp, declare
//   the constant REDUCE_LENGTH        how many words, with a const directive
//   uint reduce_read(uint i)          word i
//   void reduce_write(uint sum)       called once, with the result
//!buffer 28 REDUCE_LENGTH/4096*4
//!pass reduce_tiles REDUCE_LENGTH/4096*128
//!pass reduce_total 128
#include "workgroup.glsl"

layout(binding = 28) buffer ReduceSums { uint reduce_sums[]; }; // one for each tile

#ifdef PASS_REDUCE_TILES
layout(local_size_x = GROUP_SIZE) in;
void main()
{
    // Unrolled, the reads are all in flight at once, and memory sets the pace.
    uint sum = 0;
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
        uint i = gl_WorkGroupID.x * TILE_SIZE + tile_index(row);
        if (i < REDUCE_LENGTH) sum += reduce_read(i);
    }
    sum = workgroup_sum(sum);
    if (gl_LocalInvocationIndex == 0) reduce_sums[gl_WorkGroupID.x] = sum;
}
#endif

// One workgroup may never wait for another, so the tiles' sums meet in a pass of their own.
#ifdef PASS_REDUCE_TOTAL
layout(local_size_x = GROUP_SIZE) in;
void main()
{
    const uint tiles = (REDUCE_LENGTH + TILE_SIZE - 1) / TILE_SIZE;
    uint sum = 0;
    for (uint first = 0; first < tiles; first += TILE_SIZE) {
        [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
            uint i = first + tile_index(row);
            if (i < tiles) sum += reduce_sums[i];
        }
    }
    sum = workgroup_sum(sum);
    if (gl_LocalInvocationIndex == 0) reduce_write(sum);
}
#endif
