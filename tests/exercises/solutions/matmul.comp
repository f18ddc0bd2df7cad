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

shared float a_tile[TILE][TILE], b_tile[TILE][TILE];

void main()
{
    const uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    const uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    float sum = 0;
    for (uint first = 0; first < K; first += TILE) {
        // Zeros past the edges add nothing, so every tile can be used whole.
        a_tile[y][x] = row < M && first + x < K ? a[row * K + first + x] : 0;
        b_tile[y][x] = column < N && first + y < K ? b[(first + y) * N + column] : 0;
        barrier();
        for (uint k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        barrier();
    }
    if (row < M && column < N) product[row * N + column] = sum;
}
