#version 460
// Which values are live on entry to each node? A value is live if some path from here uses it
// before defining it again, and a compiler must keep it in a register meanwhile. So a use is a fact
// that flows against the edges, until it meets a definition. Binding 3 gets a bit for each value.

//!const WORDS 2
#include "solver/module.glsl"
//!buffer 5 4*NODES*WORDS
//!buffer 6 4*NODES*WORDS
//!pass values NODES*WORDS once

layout(binding = 5) buffer Uses { uint uses[]; };
layout(binding = 6) buffer Defines { uint defines[]; };

const bool BACKWARD = true;

uint seed(uint node, uint word) { return uses[node * WORDS + word]; }
uint stops(uint node, uint word) { return defines[node * WORDS + word]; }
uint answer(uint node, uint word) { return solved(node, word); }

#include "solver/passes.glsl"

#ifdef PASS_VALUES
// Unless files replace them, a node uses about one value in 16, and defines one in 4.
void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= NODES * WORDS) return;
    uvec4 a = scramble(uvec4(i, 1, 0, 0)), b = scramble(uvec4(i, 2, 0, 0));
    uses[i] = a.x & a.y & a.z & a.w;
    defines[i] = b.x & b.y;
}
#endif
