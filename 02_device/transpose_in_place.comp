// The transpose of a square with no second buffer. A tile and its mirror image across the diagonal
// trade places. Workgroups cannot wait for each other, so one workgroup moves both.
#version 460

#ifndef ROWS
#define ROWS 4 // rows of invocations in a workgroup: 1, 2, 4, 8, 16 or 32
#endif

const uint TILE = 32; // the host dispatches one workgroup for each 32x32 tile
const uint STEPS = TILE / ROWS; // elements that one invocation moves

layout(local_size_x = TILE, local_size_y = ROWS) in;

layout(binding = 0) buffer Matrix { uint matrix[]; };
layout(push_constant) uniform Push { uvec2 size; }; // equal width and height

shared uint tile[TILE][TILE + 1];
shared uint mirror[TILE][TILE + 1];

void main()
{
    // Leaving before a barrier is safe here only because the whole workgroup leaves.
    if (gl_WorkGroupID.x < gl_WorkGroupID.y) return;
    const uvec2 corner = gl_WorkGroupID.xy * TILE;

    // Clamped reads, as in transpose_fast.comp. A branch around each load halves the speed here.
    for (uint i = 0; i < STEPS; i++) {
        const uvec2 cell = gl_LocalInvocationID.xy + uvec2(0, i * ROWS);
        const uvec2 a = min(corner + cell, size - 1), b = min(corner.yx + cell, size - 1);
        tile[cell.y][cell.x] = matrix[a.y * size.x + a.x];
        mirror[cell.y][cell.x] = matrix[b.y * size.x + b.x];
    }

    barrier(); // both tiles are read before either is overwritten

    // A tile on the diagonal is its own mirror image: it gets the same values twice.
    for (uint i = 0; i < STEPS; i++) {
        const uvec2 cell = gl_LocalInvocationID.xy + uvec2(0, i * ROWS);
        const uvec2 a = corner + cell, b = corner.yx + cell;
        if (all(lessThan(a, size))) matrix[a.y * size.x + a.x] = mirror[cell.x][cell.y];
        if (all(lessThan(b, size))) matrix[b.y * size.x + b.x] = tile[cell.x][cell.y];
    }
}
