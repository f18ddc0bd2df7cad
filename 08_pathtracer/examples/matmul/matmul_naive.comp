#version 460
// Rung 1 of the matrix product: the definition, with one invocation for each element of C.
// Every multiplication reads two floats from the buffers, which is 8 bytes.
#include "matrices.glsl"
//!pass multiply N,M

#ifdef PASS_MULTIPLY
// x runs along a row. So neighbouring invocations read one word of A and neighbouring words of B,
// and their reads coalesce.
layout(local_size_x = 32, local_size_y = 4) in;

void main()
{
    const uint row = gl_GlobalInvocationID.y, column = gl_GlobalInvocationID.x;
    if (row >= M || column >= N) return;

    float sum = 0.0;
    for (uint k = 0; k < K; k++) sum += a[row * K + k] * b[k * N + column];
    c[row * N + column] = sum;
}
#endif
