// A queue of words that lasts across frames. Declare CAPACITY, and BUDGET, the most items that one
// frame takes out, with const directives. Include this file after declaring the passes that call
// ring_offer(), and before the one that calls ring_take(), which is `indirect=12`, in workgroups
// of RING_GROUP. It takes bindings 11 and 12.
//!buffer 11 16+4*CAPACITY
//!buffer 12 16
//!pass claim 1

// A counter goes from 2^32 - 1 to 0. Its slot follows on only if CAPACITY divides 2^32.
#if (CAPACITY & (CAPACITY - 1)) != 0
#error CAPACITY must be a power of two
#endif

const uint RING_GROUP = 128;

layout(binding = 11) buffer Ring {
    uint head, tail; // how many items have ever left and entered, modulo 2^32
    uint full;       // 1 from the first time that an item was turned away
    uint dropped;    // how many were
    uint slots[];
} ring;

// The items that this frame takes out are the last `count` before the head.
layout(binding = 12) buffer Batch { uint x, y, z, count; } batch;

// Returns false if the ring is full. Nothing leaves in this pass, so the head stands still.
bool ring_offer(uint item)
{
    uint ticket = atomicAdd(ring.tail, 1);
    // Invariant ring-distance: compare the counters' difference, never the counters. It is still
    // right when one of them has overflowed and the other has not.
    if (ticket - ring.head >= CAPACITY) return false;
    ring.slots[ticket % CAPACITY] = item;
    return true;
}

// Returns false for the spare invocations of the last workgroup. `ticket` is the item's turn.
bool ring_take(out uint item, out uint ticket)
{
    ticket = ring.head - batch.count + gl_GlobalInvocationID.x;
    item = ring.slots[ticket % CAPACITY];
    return gl_GlobalInvocationID.x < batch.count;
}

#ifdef PASS_CLAIM
layout(local_size_x = 1) in;

// Between the two passes nobody else is at the ring, so this needs no atomics.
void main()
{
    uint offered = ring.tail - ring.head, waiting = min(offered, CAPACITY);
    if (offered > waiting) ring.full = 1;
    ring.dropped += offered - waiting;
    ring.tail = ring.head + waiting; // takes back the tickets that got no slot

    batch.count = min(waiting, BUDGET);
    batch.x = (batch.count + RING_GROUP - 1) / RING_GROUP;
    batch.y = batch.z = 1;
    ring.head += batch.count; // their slots are not filled again before the next frame
}
#endif
