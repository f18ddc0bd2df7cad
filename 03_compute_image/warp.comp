// Domain warping: noise, looked up at a place that other noise has pushed aside, twice over. Smooth
// hills fold into marble. With a clock (stage 04 on) the pushes drift and the marble flows.
#version 460

#ifndef SCALE
#define SCALE 1.6 // noise cells in one picture height
#endif
#ifndef WARP
#define WARP 1.5 // how far the noise pushes, in cells; 0 shows the plain noise
#endif
#ifndef OCTAVES
#define OCTAVES 4 // layers of noise, each twice as fine as the last
#endif
#ifndef SPEED
#define SPEED 0.05 // cells a second
#endif

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(push_constant) uniform Push {
    vec2 resolution;
    vec2 mouse;
    vec2 center;
    float zoom;
    float time;
} push;

// A random slope for each corner of the grid. Integers hash alike on every device; sin() does not.
vec2 slope(ivec2 corner)
{
    uint bits = uint(corner.x) * 0x9E3779B1u + uint(corner.y) * 0x6A09E667u + 0x3C6EF372u;
    bits = (bits ^ (bits >> 15)) * 0xBB67AE85u;
    bits ^= bits >> 13;
    return vec2(bits & 0xFFFFu, bits >> 16) / 32767.5 - 1.0;
}

// Gradient noise: a smooth blend of the slopes at the four corners around p.
float noise(vec2 p)
{
    const ivec2 cell = ivec2(floor(p));
    const vec2 f = p - floor(p);
    const vec2 blend = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    const float a = dot(slope(cell), f);
    const float b = dot(slope(cell + ivec2(1, 0)), f - vec2(1, 0));
    const float c = dot(slope(cell + ivec2(0, 1)), f - vec2(0, 1));
    const float d = dot(slope(cell + ivec2(1, 1)), f - vec2(1, 1));
    return mix(mix(a, b, blend.x), mix(c, d, blend.x), blend.y);
}

float layers(vec2 p)
{
    float sum = 0.0, weight = 1.0;
    for (int i = 0; i < OCTAVES; i++) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + 7.3; // turned as well as doubled, to hide the grid
        weight *= 0.42;
    }
    return sum;
}

vec2 shove(vec2 p, float drift)
{
    return vec2(layers(p + vec2(3.1 + drift, 11.7)), layers(p + vec2(-8.4, 5.2 - drift)));
}

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;

    const vec2 offset = (vec2(pixel) + 0.5 - push.resolution / 2.0) / push.resolution.y;
    const vec2 p = SCALE * (push.center + offset / push.zoom);

    const vec2 first = shove(p, SPEED * push.time);
    const vec2 second = shove(0.6 * (p + WARP * first), -SPEED * push.time);
    const float height = layers(0.7 * (p + WARP * second));

    // Deep water below zero, warm stone above, and a vein of gold along the shore.
    const vec3 water = mix(vec3(0.02, 0.05, 0.15), vec3(0.05, 0.55, 0.62), exp(-6.0 * abs(height)));
    const vec3 stone = mix(vec3(0.45, 0.09, 0.20), vec3(0.98, 0.55, 0.25), exp(-5.0 * abs(height)));
    vec3 colour = mix(water, stone, smoothstep(-0.03, 0.03, height));
    colour = mix(colour, vec3(1.0, 0.94, 0.78), exp(-40.0 * abs(height)));
    colour *= 0.9 + 0.1 * sin(70.0 * height) + 0.5 * second.x;

    imageStore(target, pixel, vec4(colour, 1.0));
}
