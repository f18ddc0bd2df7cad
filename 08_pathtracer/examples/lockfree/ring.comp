#version 460
// ring.glsl at work. Items arrive in bursts and leave at a steady rate, so the ring fills and
// empties. Binding 0 logs the last LOG items in the order in which they left. There is no picture.

//!const CAPACITY 2048
//!const BUDGET 600
//!const BURST 1000
//!const LOG 65536

//!buffer 0 4*LOG
//!pass begin 1 once
//!pass fill BURST
#include "ring.glsl"
//!pass drain indirect=12

#include <push.glsl>

#ifndef START
#define START 0xFFFFF000u // both counters: an overflow that comes at once cannot be overlooked
#endif

layout(binding = 0) buffer Log { uint logged[]; };

#ifdef PASS_BEGIN
layout(local_size_x = 1) in;

void main() { ring.head = ring.tail = START; }
#endif

#ifdef PASS_FILL
layout(local_size_x = 128) in;

// Three frames in six bring BURST items each, and every item is a different number.
void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < BURST && push.frame % 6 < 3) ring_offer(push.frame * BURST + i);
}
#endif

#ifdef PASS_DRAIN
layout(local_size_x = RING_GROUP) in;

#if LOG < BUDGET
#error LOG must be at least BUDGET
#endif

void main()
{
    uint item, ticket;
    if (ring_take(item, ticket)) logged[(ticket - START) % LOG] = item;
}
#endif
