#version 460
// reduce.glsl at work: binding 1 gets the sum of the words at binding 0. There is no picture.
#include "words.glsl"
//!const REDUCE_LENGTH LENGTH
//!buffer 1 4

layout(binding = 1) buffer Total { uint total; };

uint reduce_read(uint i) { return words[i]; }
void reduce_write(uint sum) { total = sum; }
#include "reduce.glsl"
