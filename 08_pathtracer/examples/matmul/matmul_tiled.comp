#version 460
#extension GL_EXT_control_flow_attributes : require
// Rung 2 of the matrix product: shared memory. A workgroup owns a square tile of C, whose elements
// all need the same rows of A and the same columns of B. It walks along those a tile at a time,
// and each float that it fetches into shared memory serves TILE multiplications.
#include "matrices.glsl"
//!const TILE 16
//!pass multiply N,M

#ifdef PASS_MULTIPLY
layout(local_size_x = TILE, local_size_y = TILE) in;
shared float a_tile[TILE][TILE], b_tile[TILE][TILE];

void main()
{
    const uint row = gl_GlobalInvocationID.y, column = gl_GlobalInvocationID.x;
    const uint y = gl_LocalInvocationID.y, x = gl_LocalInvocationID.x;

    float sum = 0.0;
    for (uint first = 0; first < K; first += TILE) {
        // Past an edge the tiles hold zeros, which add nothing.
        a_tile[y][x] = row < M && first + x < K ? a[row * K + first + x] : 0.0;
        b_tile[y][x] = first + y < K && column < N ? b[(first + y) * N + column] : 0.0;
        barrier(); // the tiles are whole before anyone reads them
        [[unroll]] for (uint k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        barrier(); // everyone has read them before they are overwritten
    }
    // An invocation outside C stays until here, because it has its cells of the tiles to fill.
    if (row < M && column < N) c[row * N + column] = sum;
}
#endif
