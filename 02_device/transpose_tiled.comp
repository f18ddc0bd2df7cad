// The textbook transpose. A workgroup reads a tile row by row, turns it in shared memory and writes
// it row by row. So neighbouring invocations always touch neighbouring words of the buffers, and
// the GPU can coalesce their accesses: it serves them all with one memory transaction.
#version 460

#ifndef ROWS
#define ROWS 8 // rows of invocations in a workgroup: 1, 2, 4, 8, 16 or 32; any device allows 4
#endif

const uint TILE = 32; // the host dispatches one workgroup for each 32x32 tile
const uint STEPS = TILE / ROWS; // elements that one invocation moves

layout(local_size_x = TILE, local_size_y = ROWS) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { uvec2 size; }; // the source's width and height

// Shared memory is dealt word by word into banks, usually 32, and a bank serves one word at a time.
// Without the spare column, each column of the tile would lie in one bank, and the invocations that
// read it would have to take turns: a bank conflict. With it, a column lies in 32 different banks.
shared uint tile[TILE][TILE + 1];

void main()
{
    const uvec2 corner = gl_WorkGroupID.xy * TILE; // of this workgroup's tile, in the source

    for (uint i = 0; i < STEPS; i++) {
        const uvec2 cell = gl_LocalInvocationID.xy + uvec2(0, i * ROWS);
        const uvec2 from = corner + cell;
        if (all(lessThan(from, size))) tile[cell.y][cell.x] = source[from.y * size.x + from.x];
    }

    // Invariant shared-barrier: an invocation reads cells that others wrote, and they run in no
    // order. So all of them meet here first, even those that lie outside the matrix.
    barrier();

    for (uint i = 0; i < STEPS; i++) {
        const uvec2 cell = gl_LocalInvocationID.xy + uvec2(0, i * ROWS);
        const uvec2 to = corner.yx + cell;
        // Invariant guarded-edge: workgroups come whole, so the last tiles overhang the matrix.
        // A write past the end of a row stays inside the buffer, and lands on the next row.
        if (all(lessThan(to, size.yx))) result[to.y * size.y + to.x] = tile[cell.x][cell.y];
    }
}
