#version 460
// Breadth-first search with no trip to the host: each round takes a queue of nodes, fills the
// next queue, and writes the size of the dispatch that will take it. A frame is one whole search.
// It floods a maze, unless --load 1= and --load 2= bring a graph. Binding 3 holds the answer.
// Red stripes mean that the queue was too short, amber ones that the rounds ran out.

//!const NODES 5184
//!const EDGES 4*NODES
//!const ROUNDS 256
//!const QUEUE NODES

//!buffer 1 4*NODES+4
//!buffer 2 4*EDGES
//!buffer 3 4*NODES
//!buffer 4 16*ROUNDS+16
//!buffer 5 8*QUEUE+8

//!pass maze NODES+1 once
//!pass reset NODES+ROUNDS
//!pass expand indirect=4 repeat ROUNDS
//!pass paint screen draw

#extension GL_KHR_shader_subgroup_ballot : require

// ROUNDS must exceed the largest hop count. QUEUE is the most nodes that one round can pass on.
#ifndef FLOOD_SECONDS
#define FLOOD_SECONDS 12.0 // that the drawn flood takes to reach the farthest node
#endif

const uint UNREACHED = 0xFFFFFFFFu;
const uint QUEUE_FULL = 1, UNFINISHED = 2; // bits of `flags`
const uint GROUP = 128;                    // a whole number of subgroups on any device
const uint HUB_EDGES = 32;                 // a node with more edges than this is a hub

struct Round {
    uint x, y, z; // workgroups, as vkCmdDispatchIndirect reads them
    uint queued;  // nodes offered to this round: may be more than QUEUE
};

// Node n's edges lead to targets[offsets[n]] up to, but without, targets[offsets[n + 1]].
layout(binding = 1) buffer Offsets { uint offsets[]; };
layout(binding = 2) buffer Targets { uint targets[]; };
layout(binding = 3) buffer Hops { uint hops[]; }; // from node 0, or UNREACHED
layout(binding = 4) buffer Rounds { Round rounds[]; };
layout(binding = 5) buffer Search {
    uint flags;   // 0 only if `hops` is the whole answer
    uint deepest; // the last round that had work
    uint queues[]; // two of QUEUE nodes: even rounds read the first and fill the second
};

layout(push_constant) uniform Push {
    vec2 resolution, mouse, center;
    float zoom, time;
    layout(offset = 116) uint round;
} push;

#include "reach/maze.glsl" // the passes that make and draw the maze

#ifdef PASS_RESET
layout(local_size_x = GROUP) in;

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint first = i == 0 ? 1 : 0; // round 0 starts with node 0; the others have no work yet
    if (i < NODES) hops[i] = i == 0 ? 0 : UNREACHED;
    if (i <= ROUNDS) rounds[i] = Round(first, 1, 1, first);
    if (i == 0) flags = deepest = queues[0] = 0;
}
#endif

#ifdef PASS_EXPAND
layout(local_size_x = GROUP) in;

shared uvec2 hubs[GROUP];       // the first edge and the end of each hub's row
shared uint hub_count, longest; // and the most edges of any other node in this workgroup

// Each invocation follows one edge, if it lies before `end`. The whole workgroup calls together:
// only then does Vulkan promise that a subgroup, split by an `if`, is whole again after it.
void follow(uint edge, uint end)
{
    uint next = push.round + 1;
    uint node = edge < end ? targets[edge] : UNREACHED;
    // Many edges may lead to a node. Compare-and-swap lets exactly one of them claim it.
    bool claimed = node < NODES && atomicCompSwap(hops[node], UNREACHED, next) == UNREACHED;

    // The plain way is `slot = atomicAdd(rounds[next].queued, 1)` for each claim. Here one elected
    // invocation reserves room for all of the subgroup's claims, and grows the next dispatch.
    uvec4 claims = subgroupBallot(claimed);
    uint total = subgroupBallotBitCount(claims), start = 0;
    if (subgroupElect() && total > 0) {
        start = atomicAdd(rounds[next].queued, total);
        // Never more groups than `reset` has, and the host checks those against the device.
        atomicMax(rounds[next].x, (min(start + total, QUEUE) + GROUP - 1) / GROUP);
        if (next == ROUNDS) atomicOr(flags, UNFINISHED); // no round is left to take them
    }
    // It tells the others where that room starts, and each counts the claims of those before it.
    uint slot = subgroupBroadcastFirst(start) + subgroupBallotExclusiveBitCount(claims);

    // Invariant queue-overflow: the counter runs past the queue's end, so a writer checks its slot
    // and a reader clamps the count. A node that is dropped raises a flag: the answer is now wrong.
    if (claimed && slot < QUEUE) queues[next % 2 * QUEUE + slot] = node;
    if (claimed && slot >= QUEUE) atomicOr(flags, QUEUE_FULL);
}

// `turns` is the same throughout the workgroup, so that all of it stays in the loop together.
void follow_row(uint edge, uint end, uint stride, uint turns)
{
    for (uint turn = 0; turn < turns; turn++, edge += stride) follow(edge, end);
    if (edge < end) atomicOr(flags, UNFINISHED); // some drivers cut very long loops short
}

void main()
{
    uint i = gl_GlobalInvocationID.x, edge = 0, end = 0;
    if (i == 0) deepest = push.round;
    if (i < min(rounds[push.round].queued, QUEUE)) {
        uint node = queues[push.round % 2 * QUEUE + i];
        end = min(offsets[node + 1], EDGES); // a loaded file may hold anything
        edge = min(offsets[node], end);
    }

    // A hub would keep one invocation busy while the others wait, so they all share its row.
    if (gl_LocalInvocationIndex == 0) hub_count = longest = 0;
    barrier();
    if (end - edge > HUB_EDGES) {
        hubs[atomicAdd(hub_count, 1)] = uvec2(edge, end);
        edge = end;
    }
    if (edge < end) atomicMax(longest, end - edge);
    barrier();

    uint hub = 0;
    for (; hub < hub_count; hub++) {
        uint first = hubs[hub].x, last = hubs[hub].y - 1;
        follow_row(first + gl_LocalInvocationIndex, last + 1, GROUP, (last - first) / GROUP + 1);
    }
    if (hub < hub_count) atomicOr(flags, UNFINISHED); // this loop too may be cut short
    follow_row(edge, end, 1, longest);
}
#endif
