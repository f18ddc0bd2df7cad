// The matrices of the float rungs, row by row: A is M x K, B is K x N, and C gets their product.
// There is no picture. A and B are random unless `--load 0=FILE` and `--load 1=FILE` replace them.
//!const M 256
//!const N 256
//!const K 256
//!buffer 0 4*M*K
//!buffer 1 4*K*N
//!buffer 2 4*M*N
//!pass fill 16384 once
#include "noise.glsl"

#ifdef PASS_FILL
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };

void main()
{
    const uint stride = 128 * gl_NumWorkGroups.x;
    for (uint i = gl_GlobalInvocationID.x; i < M * K; i += stride) a[i] = noise(2 * i);
    for (uint i = gl_GlobalInvocationID.x; i < K * N; i += stride) b[i] = noise(2 * i + 1);
}
#else
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
#endif
