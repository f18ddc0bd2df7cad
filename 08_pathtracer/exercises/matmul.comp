// Multiply an M x K matrix by a K x N one. All are row-major, and each invocation has one element
// of the product. A workgroup's 8 x 8 elements need the same 8 rows of `a` and 8 columns of `b`.
// So walk along K in tiles: fetch 8 x 8 words of each matrix together, and use each word 8 times.
// Budget: 2 buffer reads an invocation for each tile, and 1 write.
#version 460

const uint TILE = 8;

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer Product { float product[]; };
layout(push_constant) uniform Push { uint M, K, N; }; // none need be a multiple of TILE

void main()
{
    const uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    // TODO: this is right, but reads the buffers twice for each multiplication.
    if (row >= M || column >= N) return;
    float sum = 0;
    for (uint k = 0; k < K; k++) sum += a[row * K + k] * b[k * N + column];
    product[row * N + column] = sum;
}
