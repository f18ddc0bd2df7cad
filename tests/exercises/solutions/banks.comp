// Add up each row of a row-major matrix that is at most 32 wide. A workgroup fetches 32 rows into
// shared memory with coalesced reads, and then each invocation adds up one row.
// Word w of shared memory lies in bank w % 32, and a bank serves one word at a time.
// Budget: no bank conflict, 2 transactions for 32 neighbours, and 32 buffer reads an invocation.
#version 460

const uint TILE = 32;

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Matrix { uint matrix[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uvec2 size; }; // columns and rows

shared uint tile[TILE * (TILE + 1)];

// With a spare word in each row, each row starts one bank further on.
uint place(uint row, uint column) { return row * (TILE + 1) + column; }

void main()
{
    const uint top = gl_WorkGroupID.x * TILE, local = gl_LocalInvocationID.x;
    for (uint row = 0; row < TILE && top + row < size.y; row++)
        if (local < size.x) tile[place(row, local)] = matrix[(top + row) * size.x + local];
    barrier();
    if (top + local >= size.y) return;
    uint sum = 0;
    for (uint column = 0; column < size.x; column++) sum += tile[place(local, column)];
    sums[top + local] = sum;
}
