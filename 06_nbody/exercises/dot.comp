// The dot product: add a[i] * b[i], for all `count` elements, to `total`, which starts at 0.
// The host starts only a few workgroups. Put three earlier exercises together: a stride loop in
// each invocation, a tree in each workgroup, and an atomic between the workgroups.
// Budget: 1 buffer atomic a workgroup, 32 shared accesses an invocation, the reads shared evenly,
// and 1 transaction for 32 neighbours.
#version 460

const uint GROUP = 64;

layout(local_size_x = GROUP) in;

layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer Total { uint total; };
layout(push_constant) uniform Push { uint count; };

void main()
{
    const uint local = gl_LocalInvocationID.x;
    // TODO
}
