#version 450
// The shader of vector-add.c. Each invocation adds one pair of numbers.

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer Sum { float sum[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < sum.length()) sum[i] = a[i] + b[i]; // the last workgroup may overhang the vectors
}
