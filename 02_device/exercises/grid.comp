// Fill in a multiplication table: the cell in column x of row y is across[x] * down[y].
// A buffer has one dimension, so the rows lie one after another, each size.x words long. That is
// called row-major. The host covers the table with workgroups of 8 x 8 invocations.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Across { uint across[]; };
layout(binding = 1) readonly buffer Down { uint down[]; };
layout(binding = 2) writeonly buffer Table { uint table[]; };
layout(push_constant) uniform Push { uvec2 size; }; // columns and rows

void main()
{
    const uvec2 cell = gl_GlobalInvocationID.xy;
    // TODO: write this invocation's cell, if it has one.
}
