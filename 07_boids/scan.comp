#version 460
// scan.glsl at work: binding 1 gets, for each word at binding 0, the sum of those before it.
// There is no picture.
#include "words.glsl"
//!const SCAN_LENGTH LENGTH
//!buffer 1 4*LENGTH

layout(binding = 1) buffer Sums { uint sums[]; };

uint scan_read(uint i) { return words[i]; }
void scan_write(uint i, uint sum) { sums[i] = sum; }
#include "scan.glsl"
