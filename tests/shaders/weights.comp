#version 460
// One pass writes four weights to a buffer, and the next reads them as a uniform block.
//!buffer 1 64
//!uniform 2 1
//!buffer 3 16
//!pass write 4
//!pass read 4

// Invariant std140-array: a uniform block is std140, in which even floats in an array lie 16 bytes
// apart. A storage buffer is std430 unless it says otherwise, and would pack them 4 bytes apart.
layout(binding = 1, std140) buffer Written { float written[4]; };
layout(binding = 2) uniform Weights { float weights[4]; };
layout(binding = 3) buffer Found { float found[4]; };

void main()
{
    const uint i = gl_GlobalInvocationID.x;
#ifdef PASS_WRITE
    written[i] = i + 1;
#else
    found[i] = weights[i];
#endif
}
