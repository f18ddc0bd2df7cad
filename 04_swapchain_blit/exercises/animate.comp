// A moon circles the middle of the picture once every 4 seconds, at a distance of a quarter of the
// picture's height. At time 0 it is to the right of the middle, and at time 1 below it (y is down).
// A shader remembers nothing, so each frame works out the moon's place afresh.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba8) uniform writeonly image2D target;

layout(push_constant) uniform Push {
    vec2 resolution; // pixels
    vec2 mouse, center;
    float zoom;
    float time, deltaTime; // seconds since the start, and since the last frame
    uint frame;
} push;

const float PI = 3.14159265;

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    // TODO: move it, at the same speed on a slow machine as on a fast one. sin and cos take
    // radians. To watch it go: make run-04 ARGS=answers/animate.comp
    const vec2 moon = push.resolution / 2;
    const float radius = push.resolution.y / 8;
    const float light = clamp(radius + 0.5 - distance(vec2(pixel) + 0.5, moon), 0, 1);
    imageStore(target, pixel, vec4(vec3(light), 1));
}
