// Paints each pixel's own coordinates, in every level of every channel: see coordinates_check.c.
#version 460

layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    const ivec3 levels = ivec3(pixel, 128 + 3 * pixel.x + 5 * pixel.y) % 256;
    imageStore(target, pixel, vec4(vec3(levels) / 255.0, 0.25)); // the alpha must not show
}
