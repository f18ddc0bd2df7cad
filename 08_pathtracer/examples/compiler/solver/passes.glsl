// The solver's passes, in the order in which they run. A frame solves the whole module afresh.

layout(local_size_x = GROUP) in;

#include "sample.glsl"  // makes a module, which files may replace
#include "prepare.glsl" // checks it, and finds the oversized functions
#include "small.glsl"   // solves the others in shared memory
#include "rounds.glsl"  // solves the oversized ones in global rounds, and writes every answer
#include "paint.glsl"
