// Each workgroup adds up its tile, as in tree-sum, but now with two levels and one barrier.
// subgroupAdd(x) gives every invocation of a subgroup the sum of their x, and subgroupElect() is
// true in just one of them. gl_SubgroupID numbers a workgroup's gl_NumSubgroups subgroups.
// Only those that reach a call take part in it. Your answer must work for any size of subgroup.
// Budget: a workgroup writes shared memory once for each subgroup, and may do so once more. It may
// use 1 buffer atomic, and each invocation 1 buffer read.
//!const LENGTH 1000
//!const TILE 128
//!const TILES LENGTH/TILE // in a directive, division rounds up
//!buffer 0 4*LENGTH
//!buffer 1 4*TILES
//!pass sum LENGTH
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; }; // one for each workgroup

shared uint partial[TILE]; // enough even if a subgroup is one invocation

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    const uint own = i < LENGTH ? values[i] : 0;
    // TODO: sum each subgroup, and then let one invocation add up those sums.
    if (gl_LocalInvocationID.x == 0) sums[gl_WorkGroupID.x] = own;
}
