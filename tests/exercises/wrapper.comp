// What the lab runs in place of an answer. The checker writes the two files that are not here:
// case.glsl has the directives and macros of one case, and answer.glsl is the rewritten answer.
#version 460
#include "case.glsl"
#include "record.glsl"

#ifdef CHECKER_GUARDING

// Runs before an indirect dispatch, and cancels one that would keep a GPU busy for long.
layout(local_size_x = 1) in;
layout(binding = CHECKER_INDIRECT) buffer Groups { uvec3 groups; };

void main()
{
    if (all(lessThanEqual(groups, uvec3(1024, 2, 2)))) return;
    checker_refused_dispatch = uvec4(groups, 1);
    groups = uvec3(0);
}

#else

#define main checker_answer
#include "answer.glsl"
#undef main

void main()
{
#ifndef CHECKER_COMPILE_ONLY
    checker_dispatch = CHECKER_DISPATCH;
#elif defined(CHECKER_LAST_PASS)
    checker_stops_here; // text without accessors is compiled only for its errors, and must not run
#endif
    if (gl_GlobalInvocationID == uvec3(0)) {
        checker_group_size = uvec4(gl_WorkGroupSize, 0);
        checker_subgroups = gl_NumSubgroups;
    }
    checker_answer();
    checker_report_fault();
}

#endif
