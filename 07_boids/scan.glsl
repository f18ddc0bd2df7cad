// Exclusive scan: for each of any number of words, the sum of those before it, modulo 2^32.
// Three passes run where this file is included: sum each tile, scan those sums, then scan each
// tile from its own start. It takes binding 31. Before the #include, as in scan.comp, declare
//   the constant SCAN_LENGTH             how many words, with a const directive
//   uint scan_read(uint i)               word i
//   void scan_write(uint i, uint sum)    the sum of the words before i; it may replace word i
//!buffer 31 SCAN_LENGTH/4096*4
//!pass scan_sums SCAN_LENGTH/4096*128
//!pass scan_starts 128
//!pass scan_tiles SCAN_LENGTH/4096*128
#include "workgroup.glsl"

layout(binding = 31) buffer ScanStarts { uint scan_starts[]; }; // a tile's sum, then its start

// Scans one tile, of which each invocation holds a column, from `start`. Returns the tile's sum.
uint scan_tile(inout uint words[TILE_ROWS], uint start)
{
    uint column = 0, before;
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) column += words[row];
    uint total = workgroup_sum(column, before);
    start += before;
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
        uint word = words[row];
        words[row] = start + subgroupExclusiveAdd(word);
        start += subgroupAdd(word);
    }
    return total;
}

#ifdef PASS_SCAN_SUMS
layout(local_size_x = GROUP_SIZE) in;
void main()
{
    uint sum = 0;
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
        uint i = gl_WorkGroupID.x * TILE_SIZE + tile_index(row);
        if (i < SCAN_LENGTH) sum += scan_read(i);
    }
    sum = workgroup_sum(sum);
    if (gl_LocalInvocationIndex == 0) scan_starts[gl_WorkGroupID.x] = sum;
}
#endif

// One workgroup does this alone: there are 4,096 times fewer sums than words.
#ifdef PASS_SCAN_STARTS
layout(local_size_x = GROUP_SIZE) in;
void main()
{
    const uint tiles = (SCAN_LENGTH + TILE_SIZE - 1) / TILE_SIZE;
    uint words[TILE_ROWS], start = 0;
    for (uint first = 0; first < tiles; first += TILE_SIZE) {
        [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
            uint i = first + tile_index(row);
            words[row] = i < tiles ? scan_starts[i] : 0;
        }
        start += scan_tile(words, start);
        [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
            uint i = first + tile_index(row);
            if (i < tiles) scan_starts[i] = words[row];
        }
    }
}
#endif

#ifdef PASS_SCAN_TILES
layout(local_size_x = GROUP_SIZE) in;
void main()
{
    uint words[TILE_ROWS], first = gl_WorkGroupID.x * TILE_SIZE;
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
        uint i = first + tile_index(row);
        words[row] = i < SCAN_LENGTH ? scan_read(i) : 0;
    }
    scan_tile(words, scan_starts[gl_WorkGroupID.x]);
    [[unroll]] for (uint row = 0; row < TILE_ROWS; row++) {
        uint i = first + tile_index(row);
        if (i < SCAN_LENGTH) scan_write(i, words[row]);
    }
}
#endif
