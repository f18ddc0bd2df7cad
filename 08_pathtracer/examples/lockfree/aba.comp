#version 460
// The schedule that the stack's tag is there for. A slow worker stops in the middle of a pop, and a
// fast one changes the top from A to B and back to A. A real race does this once in a while. Here
// each step is a pass, so it happens every time. Binding 0 says who got what. There is no picture.

//!const NODES 4
//!buffer 0 32
#include "stack.glsl"
//!pass slow_begins 1
//!pass fast_cuts_in 1
//!pass slow_ends 1
//!pass all_give_back 1

layout(binding = 0) buffer Story {
    uint fastHolds, slowHolds[2]; // three nodes, which must all differ
    uint retried;                 // 1 if the slow worker noticed the change
    uint64_t seen, wanted;        // where it had got to
};

#ifndef PASS_STOCK
layout(local_size_x = 1) in;

void main()
{
#if defined PASS_SLOW_BEGINS // the stack is A, B, C, D: "if the top is still A, make it B"
    seen = stack_head();
    wanted = pop_prepare(seen);
#elif defined PASS_FAST_CUTS_IN // it keeps B, and leaves A, C, D
    uint a = stack_pop();
    fastHolds = stack_pop();
    stack_push(a);
#elif defined PASS_SLOW_ENDS // the top is A again. If that were enough, B would be back on top
    uint64_t head = seen;
    retried = pop_commit(head, wanted) ? 0 : 1;
    slowHolds[0] = retried == 0 ? uint(head) : stack_pop();
    slowHolds[1] = stack_pop();
#else
    stack_push(slowHolds[1]);
    stack_push(fastHolds);
    stack_push(slowHolds[0]);
#endif
}
#endif
