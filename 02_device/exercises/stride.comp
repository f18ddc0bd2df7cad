// Double every one of the `count` values, in place. This time the host starts far fewer invocations
// than there are values, so each must take several. gl_NumWorkGroups.x is the number of workgroups.
// Budget: the work is shared evenly, so none takes more than count / invocations, rounded up.
#version 460

layout(local_size_x = 4) in;

layout(binding = 0) buffer Values { uint values[]; };
layout(push_constant) uniform Push { uint count; };

void main()
{
    // TODO: loop, in strides as long as the whole dispatch is wide.
    const uint i = gl_GlobalInvocationID.x;
    if (i < count) values[i] *= 2;
}
