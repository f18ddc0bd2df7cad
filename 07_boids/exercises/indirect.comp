// Replace each odd value v by 3 * v + 1. The first pass queues the indices of the odd values. Only
// the GPU knows how many there are, so the second pass must size the third: just enough workgroups
// for one invocation an entry. A dispatch runs x * y * z workgroups.
//!const LENGTH 1000
//!const TILE 64
//!buffer 0 4*LENGTH
//!buffer 1 4*LENGTH
//!buffer 2 4 clear
//!buffer 3 16
//!pass select LENGTH
//!pass size 1 // workgroups come whole, so this starts TILE invocations
//!pass work indirect=3
#version 460

layout(local_size_x = TILE) in;

layout(binding = 0) buffer Values { uint values[]; };
layout(binding = 1) buffer Queue { uint queue[]; };
layout(binding = 2) buffer Queued { uint queued; };
layout(binding = 3) buffer Groups { uvec3 groups; }; // what vkCmdDispatchIndirect reads

void main()
{
    const uint i = gl_GlobalInvocationID.x;
#if defined(PASS_SELECT)
    if (i < LENGTH && values[i] % 2 == 1) queue[atomicAdd(queued, 1)] = i;
#elif defined(PASS_SIZE)
    // TODO: fill in `groups`.
#elif defined(PASS_WORK)
    // TODO: change the value that entry i of the queue names, if there is such an entry.
#endif
}
