#version 460
// Counts frames in a swapped pair of buffers, and hands the count on through every other kind of
// binding. The picture is green where it arrives, and no frame so far has found it missing.
#extension GL_EXT_buffer_reference : require
//!buffer 1 8
//!buffer 2 8
//!swap 1 2
//!uniform 3 1
//!uniform 4 2
//!image 5 r32ui width+1,height clear draw
//!sampler 6 5 nearest clamp
//!buffer 7 4*pixels
//!addresses 8
//!pass count 1
//!pass spread width,height draw
//!pass show screen draw
#include <push.glsl>

layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint word[]; };
layout(binding = 0, rgba8) uniform image2D target;
layout(binding = 2) buffer After { uint count, faults; } after;
layout(binding = 3) uniform Before { uint count, faults; } before;
layout(binding = 4) uniform Latest { uint count, faults; } latest;
layout(binding = 5, r32ui) uniform uimage2D spread;
layout(binding = 6) uniform usampler2D sampled;
layout(binding = 7) buffer Plain { uint plain[]; };
layout(binding = 8) readonly buffer Table { Words table[32]; };

void main()
{
    const ivec2 at = ivec2(gl_GlobalInvocationID);
    const uint i = at.y * uint(push.resolution.x) + at.x;
#if defined(PASS_COUNT)
    after.count = before.count + 1;
    after.faults = before.faults + uint(before.count != push.frame);
#elif defined(PASS_SPREAD)
    imageAtomicAdd(spread, at, latest.count);
    table[7].word[i] = latest.count;
#elif defined(PASS_SHOW)
    const uint seen = texture(sampled, (at + 0.5) / textureSize(sampled, 0)).x;
    const bool right = seen == push.frame + 1 && plain[i] == seen && latest.faults == 0;
    imageStore(target, at, vec4(!right, right, 0, 1));
#endif
}
