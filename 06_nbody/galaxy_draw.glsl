// The picture, in two passes. Render adds each star's light to the pixels around it, with atomics
// because stars overlap. Tonemap turns the sums into colours.

#ifndef EXPOSURE
#define EXPOSURE 1.0 // multiplies all starlight
#endif
#ifndef GLOW
#define GLOW 2.4 // radius of a star's haze, in mean distances between stars
#endif

#include "camera.glsl"

// A pixel holds two 16-bit sums: old stars' light in the low half, young stars' in the high.
// The top bit of either means "full", and shows as white.
layout(binding = 3, r32ui) uniform uimage2D sums;
const uint FULL = 0x8000;
const float UNITS = 2048.0; // in a brightness of 1

#ifdef PASS_RENDER
layout(local_size_x = 128) in;

void add_light(ivec2 pixel, uint amount, uint shift)
{
    const uint previous = imageAtomicAdd(sums, pixel, amount << shift) >> shift & 0xffff;
    // A sum that wraps would go dark, so whoever wraps it marks it full again.
    if (previous + amount > 0xffff) imageAtomicOr(sums, pixel, FULL << shift);
}

void main()
{
    const uint self = gl_GlobalInvocationID.x;
    if (self >= push.particleCount) return;
    const vec3 seen = project(after[self].position_mass.xyz);
    if (!(seen.z > 0.002)) return;

    // The galaxy gives the same light at any count: fewer stars are brighter and hazier.
    const bool young = after[self].velocity.w == YOUNG_STAR;
    const float scale = focal_length() / seen.z, count = push.particleCount;
    const float flux = EXPOSURE * (young ? 0.12 : 0.05) * scale * scale / count;
    const float haze_radius = max(GLOW * scale * inversesqrt(count), 1.5);
    const float radius = min(haze_radius, 1.5 + push.resolution.y / 32.0); // bounds the work
    if (any(greaterThan(abs(seen.xy - 0.5 * push.resolution), 0.5 * push.resolution + radius)))
        return;

    // A haze for the stars that are too many to see, around a point. A few points are giants.
    const vec3 lot = uniform3(self, 3);
    const float haze = flux * 4.0 / (PI * haze_radius * haze_radius);
    const float point = flux * (young ? 0.07 : 0.02) * pow(lot.x + 1e-4, -0.7);

    const ivec2 low = max(ivec2(seen.xy - radius), 0);
    const ivec2 high = min(ivec2(seen.xy + radius), ivec2(push.resolution) - 1);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            const vec2 offset = vec2(x, y) + 0.5 - seen.xy;
            const float distance2 = dot(offset, offset), core = 1.0 / (1.0 + 1.2 * distance2);
            const float fade = max(1.0 - distance2 / (radius * radius), 0.0);
            const float light = fade * (haze * fade * fade + point * core * core * core);
            // Rounding up by lot keeps light that is less than one unit, on average.
            const uint amount = uint(min(light * UNITS + lot.y, float(FULL)));
            if (amount > 0) add_light(ivec2(x, y), amount, young ? 16 : 0);
        }
    }
}

#else
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(push.resolution)))) return;

    const uint both = imageLoad(sums, pixel).r;
    const bool full = (both & (FULL | FULL << 16)) != 0;
    const vec2 sum = (full ? vec2(FULL) : vec2(both & 0xffff, both >> 16)) / UNITS;
    const vec3 light = sum.x * vec3(1.0, 0.6, 0.28) + sum.y * vec3(0.16, 0.42, 1.0);
    imageStore(target, pixel, display_colour(light + sky(pixel), FULL / UNITS));
}
#endif
