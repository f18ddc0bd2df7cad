// Adds 1 to each pixel's sum a frame. Green means that the sum holds as many samples as the host
// says, and red that it does not.
#version 460
//!accumulate

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1, rgba32f) uniform image2D sums;
layout(push_constant) uniform Push { layout(offset = 112) uint sampleIndex; };

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    const float sum = sampleIndex == 0 ? 0.0 : imageLoad(sums, pixel).x;
    imageStore(sums, pixel, vec4(sum + 1.0));
    const bool sound = sum == float(sampleIndex);
    imageStore(target, pixel, vec4(!sound, sound, 0.0, 1.0));
}
