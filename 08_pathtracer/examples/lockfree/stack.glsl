// A free list: a stack of the numbers 0 to NODES - 1, which any invocation may pop and push at any
// time. Declare NODES with a const directive, and include this file. It takes binding 10, and
// starts full. Declare `coherent` whatever a node's holders pass on to each other within one pass.
//!buffer 10 8+4*NODES
//!pass stock NODES once

#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#include "atomic64.glsl"

// An atomic alone orders nothing else. But whoever acquires a value that was released also sees
// what was written before the release: here, a node's link and its contents.
#define EVERYONE gl_ScopeQueueFamily
#define ACQUIRE gl_StorageSemanticsBuffer, gl_SemanticsAcquire
#define RELEASE gl_StorageSemanticsBuffer, gl_SemanticsRelease
#define RELAXED gl_StorageSemanticsNone, gl_SemanticsRelaxed

const uint NONE = 0xFFFFFFFFu;

layout(binding = 10) coherent buffer Stack {
    uint64_t head; // the top node in the low half, and the tag in the high half
    uint below[];  // for each node on the stack, the next one down
} stack;

// Invariant aba-tag: every change of the head adds one to its tag. The top node alone would not
// tell an untouched stack from one where that node has left and come back above other nodes.
uint64_t head_after(uint64_t head, uint top)
{
    return packUint2x32(uvec2(top, unpackUint2x32(head).y + 1));
}

uint64_t stack_head() { return atomicLoad(stack.head, EVERYONE, ACQUIRE); }

// The first half of a pop works out the head that should follow `seen`. The top node may have been
// taken since, and its link may be changing right now. Then the second half will fail.
uint64_t pop_prepare(uint64_t seen)
{
    return head_after(seen, atomicLoad(stack.below[uint(seen)], EVERYONE, RELAXED));
}

// The second half installs it, if the head is still `seen`. If not, `seen` is brought up to date.
bool pop_commit(inout uint64_t seen, uint64_t wanted)
{
    uint64_t expected = seen;
    seen = atomicCompSwap(stack.head, expected, wanted, EVERYONE, ACQUIRE, ACQUIRE);
    return seen == expected;
}

// Neither loop waits for anybody: an attempt fails only because another one has succeeded. So an
// empty stack gives NONE. Waiting for a push could mean waiting for a workgroup that cannot start.
uint stack_pop()
{
    uint64_t seen = stack_head();
    while (uint(seen) != NONE)
        if (pop_commit(seen, pop_prepare(seen))) break;
    return uint(seen);
}

void stack_push(uint node)
{
    uint64_t seen = stack_head(), expected;
    do {
        expected = seen;
        atomicStore(stack.below[node], uint(expected), EVERYONE, RELAXED);
        seen = atomicCompSwap(stack.head, expected, head_after(expected, node), EVERYONE, RELEASE,
                              RELAXED);
    } while (seen != expected);
}

#ifdef PASS_STOCK
layout(local_size_x = 128) in;

void main()
{
    uint node = gl_GlobalInvocationID.x;
    if (node == 0) stack.head = 0ul;
    if (node < NODES) stack.below[node] = node + 1 < NODES ? node + 1 : NONE;
}
#endif
