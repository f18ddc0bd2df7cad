#version 460
// Which nodes of each function can be reached from its entry? Binding 3 gets 1 for those, and 0 for
// dead code. This is the smallest use of the solver: one bit starts at the entry and follows edges.

//!const WORDS 1
#include "solver/module.glsl"

const bool BACKWARD = false;

uint seed(uint node, uint word) { return node == homes[node].entry && word == 0 ? 1 : 0; }
uint stops(uint node, uint word) { return 0; }
uint answer(uint node, uint word) { return solved(node, word); }

#include "solver/passes.glsl"
