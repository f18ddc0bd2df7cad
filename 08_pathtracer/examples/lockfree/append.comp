#version 460
// Two ways to append to one list, as two passes that --bench times apart. Both keep the same share
// of the numbers below LENGTH, at bindings 0 and 1, after a count. There is no picture.

//!const LENGTH 1048576
//!buffer 0 4+4*LENGTH
//!buffer 1 4+4*LENGTH
//!pass empty 1
//!pass plain LENGTH
//!pass coalesced LENGTH

#extension GL_KHR_shader_subgroup_ballot : require

#ifndef KEEP
#define KEEP 100 // percent. Coalescing has the most to gain when every invocation appends
#endif

layout(binding = 0) buffer Plain { uint count, items[]; } plain;
layout(binding = 1) buffer Coalesced { uint count, items[]; } coalesced;
layout(local_size_x = 128) in;

bool kept(uint item) { return item < LENGTH && (item * 0x9E3779B1u >> 8) % 100 < KEEP; }

#ifdef PASS_EMPTY
void main()
{
    if (gl_GlobalInvocationID.x == 0) plain.count = coalesced.count = 0;
}
#endif

#ifdef PASS_PLAIN
// One atomic for each item, and all of them on one word.
void main()
{
    uint item = gl_GlobalInvocationID.x;
    if (kept(item)) plain.items[atomicAdd(plain.count, 1)] = item;
}
#endif

#ifdef PASS_COALESCED
// One atomic for each subgroup. Its first invocation reserves room for all, and each then counts
// the items before its own. None may leave early: only then are they sure to meet after the `if`.
void main()
{
    uint item = gl_GlobalInvocationID.x, start = 0;
    bool keep = kept(item);
    uvec4 votes = subgroupBallot(keep);
    uint total = subgroupBallotBitCount(votes);
    if (subgroupElect() && total > 0) start = atomicAdd(coalesced.count, total);
    uint slot = subgroupBroadcastFirst(start) + subgroupBallotExclusiveBitCount(votes);
    if (keep) coalesced.items[slot] = item;
}
#endif
