// What the driver runs in place of an answer. The checker writes answer.glsl: the answer with its
// includes pasted in, and the directives of one case. The lab sends no push block but its own or
// named numbers, so a case's bytes arrive in a uniform block, which is laid out as a push block is.
#version 460
#extension GL_EXT_scalar_block_layout : require
//!buffer 30 128
//!uniform 31 30

#ifdef CHECKER_OWN_PUSH
#define push_constant std430, binding = 31
#endif

#include "answer.glsl"
