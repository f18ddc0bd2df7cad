// Radix sort: any number of 32-bit keys in ascending order, each with a value if you wish. It is
// stable: equal keys keep their order. Twelve passes run where this file is included. It takes
// bindings 25 to 27, and includes push.glsl. Before the #include, as in radix_sort.comp, declare
//   RADIX_LENGTH        with a const directive: how many keys
//   RADIX_VALUES        with a const directive: 1 if each key has a word as its value, else 0
//   RADIX_FROM          with #define: the binding that holds the keys
//   RADIX_TO            with #define: the binding that gets them, which may be the same one
//   RADIX_VALUES_FROM   with #define, if there are values: the same two for those
//   RADIX_VALUES_TO
//
// A key is four digits of 8 bits, and each of four rounds sorts by one, the lowest first. A round
// keeps the order of equal digits, so it keeps what the earlier rounds achieved. A key's new place
// is the number of keys with a lower digit, plus the number of earlier keys with the same digit.
// The keys are cut into tiles of 28 rows of 256, and a round takes three passes: count each tile's
// digits, add up the counts of the earlier tiles, and move the keys. The number of tiles is
// rounded up to whole quads of counts.
//!const RADIX_TILES RADIX_LENGTH/(28*256)/4*4
//!buffer 25 1024+1024*RADIX_TILES
//!buffer 26 4*RADIX_LENGTH
//!buffer 27 4+4*RADIX_LENGTH*RADIX_VALUES
//!pass radix_count 256*RADIX_TILES
//!pass radix_starts 256*256
//!pass radix_move 256*RADIX_TILES
//!pass radix_count 256*RADIX_TILES
//!pass radix_starts 256*256
//!pass radix_move 256*RADIX_TILES
//!pass radix_count 256*RADIX_TILES
//!pass radix_starts 256*256
//!pass radix_move 256*RADIX_TILES
//!pass radix_count 256*RADIX_TILES
//!pass radix_starts 256*256
//!pass radix_move 256*RADIX_TILES
#include "push.glsl"
#if defined(PASS_RADIX_COUNT) || defined(PASS_RADIX_STARTS) || defined(PASS_RADIX_MOVE)
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#if RADIX_VALUES > 1
#error RADIX_VALUES must be 0 or 1
#endif

const uint RADIX = 256; // the digits, and the invocations of a workgroup: each looks after one
const uint RADIX_TILE = 28 * RADIX;
layout(local_size_x = RADIX) in;

// For each digit, how many keys have it. Then for each digit and tile, how many of the tile's keys
// have it, which radix_starts turns into how many keys of the earlier tiles do.
layout(binding = 25) buffer RadixCounts {
    uint radix_totals[RADIX];
    uint radix_counts[];
};

uint radix_digit(uint key) { return key >> 8 * push.round & 255; }

// Invocations are numbered by the subgroups that really run, whatever the device reports.
uint radix_width() { return RADIX / gl_NumSubgroups; }
uint radix_self() { return gl_SubgroupID * radix_width() + gl_SubgroupInvocationID; }

// Two exclusive scans across the workgroup at once. A barrier must come between two calls.
shared uvec2 radix_sums[RADIX];
uvec2 radix_scan(uvec2 value, out uvec2 total)
{
    const uvec2 through = subgroupInclusiveAdd(value);
    if (gl_SubgroupInvocationID == radix_width() - 1) radix_sums[gl_SubgroupID] = through;
    barrier();
    uvec2 before = through - value;
    total = uvec2(0);
    for (uint i = 0; i < gl_NumSubgroups; i++) {
        if (i < gl_SubgroupID) before += radix_sums[i];
        total += radix_sums[i];
    }
    return before;
}

#include "radix_sort/buffers.glsl"

#if defined(PASS_RADIX_COUNT)
shared uint radix_tally[RADIX];

void main()
{
    // Last tile first: what the last round wrote last may still be in the cache.
    const uint self = radix_self(), tile = RADIX_TILES - 1 - gl_WorkGroupID.x;
    radix_tally[self] = 0;
    barrier();
    for (uint batch = 0; batch < RADIX_BATCHES; batch++) {
        uint keys[RADIX_ROWS];
        radix_read_keys(radix_first(tile, batch), keys);
        RADIX_EACH(row) atomicAdd(radix_tally[radix_digit(keys[row])], 1);
    }
    barrier();
    radix_counts[self * RADIX_TILES + tile] = radix_tally[self];
}

#elif defined(PASS_RADIX_STARTS)
layout(binding = 25) buffer RadixCountQuads { uvec4 radix_quads[]; };

uint radix_sum(uvec4 quad) { return quad.x + quad.y + quad.z + quad.w; }
uvec4 radix_within(uvec4 q) { return uvec4(0, q.x, q.x + q.y, q.x + q.y + q.z); }

// A workgroup scans one digit's counts. On each turn an invocation takes two quads of them.
void main()
{
    const uint digit = gl_WorkGroupID.x;
    const uint start = (RADIX + digit * RADIX_TILES) / 4, end = start + RADIX_TILES / 4;
    uint earlier = 0;
    for (uint first = start; first < end; first += 2 * RADIX) {
        const uint i = first + radix_self(), j = i + RADIX;
        const uvec4 p = i < end ? radix_quads[i] : uvec4(0);
        const uvec4 q = j < end ? radix_quads[j] : uvec4(0);
        uvec2 total;
        const uvec2 before = earlier + radix_scan(uvec2(radix_sum(p), radix_sum(q)), total);
        if (i < end) radix_quads[i] = before.x + radix_within(p);
        if (j < end) radix_quads[j] = total.x + before.y + radix_within(q);
        earlier += total.x + total.y;
        barrier();
    }
    if (radix_self() == 0) radix_totals[digit] = earlier;
}

#else
#include "radix_sort/move.glsl"
#endif
#endif
