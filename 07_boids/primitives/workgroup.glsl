// Sums across one workgroup, for reduce.glsl and scan.glsl. A subgroup is a set of invocations
// that run in step and can add up their values without touching memory; the subgroups of a
// workgroup then meet in shared memory. Nothing here depends on how wide a subgroup is.
#ifndef WORKGROUP_GLSL
#define WORKGROUP_GLSL
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_control_flow_attributes : require

// Words are read as quads, four at a time: single words are too small to keep memory busy.
// The directives of reduce.glsl and scan.glsl repeat these sizes.
const uint GROUP_SIZE = 128;  // invocations: every device allows it, and no subgroup is wider
const uint TILE_QUADS = 1024; // one workgroup takes a tile of 4,096 words at a time
const uint TILE_ROWS = TILE_QUADS / GROUP_SIZE;

shared uint subgroup_sums[GROUP_SIZE / SUBGROUP_SIZE];

// This invocation's quad in one row of a tile. A subgroup owns one stretch of the tile and takes
// it a row at a time, so that neighbouring invocations touch neighbouring memory.
uint quad_index(uint tile, uint row)
{
    uint stretch = tile * TILE_QUADS + gl_SubgroupID * TILE_ROWS * SUBGROUP_SIZE;
    return stretch + row * SUBGROUP_SIZE + gl_SubgroupInvocationID;
}

uint quad_sum(uvec4 quad) { return quad.x + quad.y + quad.z + quad.w; }

// Adds up one value from each subgroup, and leaves the share of the earlier ones in `before`.
// It holds barriers, so the whole workgroup must call it together.
uint sum_of_subgroups(uint own, out uint before)
{
    if (subgroupElect()) subgroup_sums[gl_SubgroupID] = own;
    barrier();
    uint total = 0;
    before = 0;
    for (uint i = 0; i < subgroup_sums.length(); i++) {
        if (i == gl_SubgroupID) before = total;
        total += subgroup_sums[i];
    }
    barrier(); // the next call overwrites subgroup_sums
    return total;
}

uint workgroup_sum(uint value)
{
    uint unused;
    return sum_of_subgroups(subgroupAdd(value), unused);
}
#endif
