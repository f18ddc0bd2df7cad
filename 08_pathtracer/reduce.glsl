// Reduction: the sum of any number of words, modulo 2^32, in one pass that runs where this file
// is included. It takes binding 28. Before the #include, as in sum.comp, declare
//   REDUCE_LENGTH   with a const directive: how many words
//   REDUCE_FROM     with #define: the binding that holds them
//   REDUCE_TO       with #define: the binding whose first word gets the sum
//!buffer 28 REDUCE_LENGTH/4096*4
#include "primitives/workgroup.glsl"

// Only two words are used, and only if there are several workgroups. The buffer has one for each
// tile so that dumps of that size load, and whatever they held in these two is zeroed here.
layout(binding = 28) coherent buffer ReduceProgress { uint reduce_so_far, reduce_finished; };
const bool REDUCE_ALONE = REDUCE_LENGTH <= 16384;

//!pass reduce_total 1 loaded
#ifdef PASS_REDUCE_TOTAL
void main()
{
    if (!REDUCE_ALONE) reduce_so_far = reduce_finished = 0;
}
#endif

// A workgroup takes four tiles, so that few of them queue at the atomics.
//!pass reduce_tiles REDUCE_LENGTH/16384*128
#ifdef PASS_REDUCE_TILES
layout(local_size_x = GROUP_SIZE) in;
// Two views of one buffer: quads, and words for the one to three that may be left at the end.
layout(binding = REDUCE_FROM) readonly buffer ReduceQuads { uvec4 reduce_quads[]; };
layout(binding = REDUCE_FROM) readonly buffer ReduceWords { uint reduce_words[]; };
layout(binding = REDUCE_TO) writeonly buffer ReduceTotal { uint reduce_total; };

void main()
{
    uint sum = 0;
    for (uint n = 0; n < 4; n++) {
        // Unrolled, the reads are all in flight at once, and memory sets the pace.
        [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
            uint i = quad_index(n * gl_NumWorkGroups.x + gl_WorkGroupID.x, row);
            if (i < REDUCE_LENGTH / 4) sum += quad_sum(reduce_quads[i]);
        }
    }
    if (gl_GlobalInvocationID.x < REDUCE_LENGTH % 4)
        sum += reduce_words[REDUCE_LENGTH - 1 - gl_GlobalInvocationID.x];
    sum = workgroup_sum(sum);
    if (gl_LocalInvocationIndex != 0) return;
    if (REDUCE_ALONE) {
        reduce_total = sum;
        return;
    }

    // One workgroup may never wait for another, but the last to finish need not wait: the count
    // tells it that all the others are done. It saves a second pass, and zeroes both words for the
    // next frame. The memory barriers keep each addition ahead of its count, and the reading after.
    atomicAdd(reduce_so_far, sum);
    memoryBarrierBuffer();
    if (atomicAdd(reduce_finished, 1) != gl_NumWorkGroups.x - 1) return;
    memoryBarrierBuffer();
    reduce_total = atomicExchange(reduce_so_far, 0);
    reduce_finished = 0;
}
#endif
