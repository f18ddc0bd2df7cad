// Tells which passes ran and which buffers were cleared. While it runs the picture is green; if
// only `draw` passes run and only `clear draw` buffers are cleared, cyan. Red is anything else.
#version 460
//!buffer 1 4
//!buffer 2 4 clear
//!buffer 3 4 clear draw
//!pass step 1
//!pass count 1 draw
//!pass paint screen draw

layout(local_size_x = 1) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1) buffer Kept { uint drawsSinceStep; };
layout(binding = 2) buffer Cleared { uint steps; };
layout(binding = 3) buffer ClearedToDraw { uint draws; };

void main()
{
#if defined(PASS_STEP)
    steps++;
    drawsSinceStep = 0;
#elif defined(PASS_COUNT)
    draws++;
    drawsSinceStep++;
#else
    const bool sound = steps == 1 && draws == 1;
    const vec4 colour = vec4(!sound, sound, sound && drawsSinceStep > 1, 1.0);
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), colour);
#endif
}
