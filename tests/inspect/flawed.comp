// Something for --inspect to find: this has two faults, and wastes memory in two ways.
#version 460
//!buffer 0 4*64*32
//!buffer 1 4*64
//!pass rows 64

layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Matrix { float matrix[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
shared float tile[32][32];

void main()
{
    const uint row = gl_GlobalInvocationID.x, own = gl_LocalInvocationID.x;
    for (uint k = 0; k < 32; k++) tile[k][own] = matrix[32 * row + k];
    float sum;
    for (uint k = 0; k < 32; k++) sum += tile[own][k];
    sums[row] = sum;
}
