#version 460
// Linked lists whose links are addresses, as in C. An index means something only within one buffer,
// but an address can lead anywhere: these lists run back and forth between two pools. The numbers
// below ITEMS are dealt to LISTS lists, and binding 0 gets each one's totals. There is no picture.

//!const ITEMS 65536
//!const LISTS 61
//!const POOL_A ITEMS/3
//!const POOL_B 2*POOL_A

//!buffer 0 8*LISTS
//!buffer 1 16*POOL_A
//!buffer 2 16*POOL_B
//!buffer 3 16+8*LISTS clear
//!addresses 4

//!pass link ITEMS
//!pass walk LISTS

#include "atomic64.glsl"
#extension GL_EXT_buffer_reference : require

const uint POOL_EMPTY = 1, UNFINISHED = 2; // bits of `flags`
const uint NODE_BYTES = 16;

// This declares a pointer type. A Node is an address, and converts to and from uint64_t.
layout(buffer_reference, buffer_reference_align = 16) buffer Node {
    uint64_t next; // 0 ends the list
    uint item;
};

struct Totals {
    uint count, sum;
};

layout(binding = 0) buffer Results { Totals totals[]; };
layout(binding = 3) buffer Lists {
    uint flags;    // 0 only if the totals are complete
    uint taken[2]; // nodes asked of each pool
    uint64_t heads[];
};
layout(binding = 4) readonly buffer Addresses { uint64_t addresses[]; }; // of each binding
layout(local_size_x = 128) in;

#ifdef PASS_LINK
void main()
{
    uint item = gl_GlobalInvocationID.x;
    if (item >= ITEMS) return;
    uint pool = item % 3 == 0 ? 0 : 1, index = atomicAdd(taken[pool], 1);
    // Robust access guards bindings, and not addresses. Without this test, a write past the pool
    // would land in whatever lies there.
    if (index >= (pool == 0 ? POOL_A : POOL_B)) {
        atomicOr(flags, POOL_EMPTY);
        return;
    }
    Node node = Node(addresses[1 + pool] + uint64_t(index) * NODE_BYTES);
    node.item = item;
    // One exchange makes this node the head and yields the old one, so there is nothing to retry.
    // But for a moment the head has no link yet: the lists can be walked only in a later pass.
    node.next = atomicExchange(heads[item % LISTS], uint64_t(node));
}
#endif

#ifdef PASS_WALK
void main()
{
    uint list = gl_GlobalInvocationID.x;
    if (list >= LISTS) return;
    Totals found = Totals(0, 0);
    uint64_t at = heads[list];
    // The test comes last because lavapipe 26.2 crashes on the plain while loop if LISTS is 1.
    if (at != 0) {
        do {
            found.count++;
            found.sum += Node(at).item;
            at = Node(at).next;
        } while (at != 0);
    }
    if (at != 0) atomicOr(flags, UNFINISHED); // some drivers cut very long loops short
    totals[list] = found;
}
#endif
