// Reduction: the sum of any number of words, modulo 2^32, in two passes that run where this file
// is included. It takes binding 28. Before the #include, as in sum.comp, declare
//   REDUCE_LENGTH   with a const directive: how many words
//   REDUCE_FROM     with #define: the binding that holds them
//   REDUCE_TO       with #define: the binding whose first word gets the sum
//!buffer 28 REDUCE_LENGTH/4096*4
#include "primitives/workgroup.glsl"

layout(binding = 28) buffer ReduceSums { uint reduce_sums[]; }; // one for each tile

//!pass reduce_tiles REDUCE_LENGTH/4096*128
#ifdef PASS_REDUCE_TILES
layout(local_size_x = GROUP_SIZE) in;
// Two views of one buffer: quads, and words for the one to three that may be left at the end.
layout(binding = REDUCE_FROM) readonly buffer ReduceQuads { uvec4 reduce_quads[]; };
layout(binding = REDUCE_FROM) readonly buffer ReduceWords { uint reduce_words[]; };

void main()
{
    // Unrolled, the reads are all in flight at once, and memory sets the pace.
    uint sum = 0;
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
        uint i = quad_index(gl_WorkGroupID.x, row);
        if (i < REDUCE_LENGTH / 4) sum += quad_sum(reduce_quads[i]);
    }
    if (gl_GlobalInvocationID.x < REDUCE_LENGTH % 4)
        sum += reduce_words[REDUCE_LENGTH - 1 - gl_GlobalInvocationID.x];
    sum = workgroup_sum(sum);
    if (gl_LocalInvocationIndex == 0) reduce_sums[gl_WorkGroupID.x] = sum;
}
#endif

// One workgroup may never wait for another, so the tiles' sums meet in a pass of their own.
//!pass reduce_total 128
#ifdef PASS_REDUCE_TOTAL
layout(local_size_x = GROUP_SIZE) in;
layout(binding = REDUCE_TO) writeonly buffer ReduceTotal { uint reduce_total; };

void main()
{
    const uint tiles = (REDUCE_LENGTH - 1) / (4 * TILE_QUADS) + 1;
    uint sum = 0;
    for (uint first = 0; first < tiles; first += 32 * GROUP_SIZE) {
        [[unroll]] for (uint row = 0; row < 32; row++) {
            uint i = first + row * GROUP_SIZE + gl_LocalInvocationIndex;
            if (i < tiles) sum += reduce_sums[i];
        }
    }
    sum = workgroup_sum(sum);
    if (gl_LocalInvocationIndex == 0) reduce_total = sum;
}
#endif
