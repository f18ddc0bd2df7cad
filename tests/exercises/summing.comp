// The picture that judges `accumulate`. It shows a plain sum, so its brightness counts the samples.
#version 460
//!accumulate

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1, rgba32f) uniform image2D total;
layout(push_constant) uniform Push {
    layout(offset = 112) uint sampleIndex;
} push;

const float SAMPLE = 1.0; // in levels of 255; the checker's save changes this

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    const vec4 before = push.sampleIndex == 0 ? vec4(0) : imageLoad(total, pixel);
    imageStore(total, pixel, before + SAMPLE * vec4(pixel % 8, 4, 0));
    imageStore(target, pixel, vec4(imageLoad(total, pixel).rgb / 255, 1));
}
