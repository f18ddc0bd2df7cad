// The Mandelbrot set: the points c for which z -> z^2 + c stays bounded. Members are pure black and
// nothing else is. Outside, the colour follows a smooth escape count, and the orbit's derivative
// lights the picture as a relief and draws filaments far thinner than a pixel.
#version 460

#ifndef ITERATIONS
#define ITERATIONS 200 // steps at zoom 1, after which a point counts as a member
#endif
#ifndef ITERATIONS_PER_OCTAVE
#define ITERATIONS_PER_OCTAVE 120 // further steps each time the zoom doubles
#endif
#ifndef COLOUR_RATE
#define COLOUR_RATE 0.3 // turns of the palette each time the escape count doubles
#endif
#ifndef RELIEF
#define RELIEF 0.35 // 0 is flat, 1 is deep shadow
#endif

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;

// Invariant push-layout: these offsets must be the host's, and nothing compares the two. A vec2
// aligns to 8 bytes but a vec3 to 16, so one wider field shifts every field after it.
layout(push_constant) uniform Push {
    vec2 resolution;
    vec2 mouse;
    vec2 center;
    float zoom;
} push;

const vec2 HOME = vec2(-0.7, 0.0); // the c in the middle of the picture at rest
const float SPAN = 2.5;            // the height of the picture at rest, in the complex plane
const float ESCAPE = 64.0;         // 2 would decide membership; smooth colour needs more

vec2 multiply(vec2 a, vec2 b)
{
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Night blue, sea blue, ivory, amber, wine and round again, as t grows by 1.
vec3 palette(float t)
{
    const vec3 stops[5] = {vec3(0.03, 0.05, 0.17), vec3(0.09, 0.42, 0.72), vec3(0.93, 0.95, 0.90),
                           vec3(1.00, 0.62, 0.12), vec3(0.42, 0.07, 0.20)};
    const float place = 5.0 * fract(t);
    const int i = int(place);
    return mix(stops[i % 5], stops[(i + 1) % 5], smoothstep(0.0, 1.0, fract(place)));
}

// The colour of an orbit that escaped to z after `steps`, where dz is z's change across one pixel.
vec3 shade(vec2 z, vec2 dz, int steps)
{
    // Each step squares |z|, so log2(log2 |z|) tells what part of the last step was not needed.
    const float radius = length(z);
    const float count = float(steps) - log2(log2(radius));
    vec3 colour = palette(COLOUR_RATE * log2(1.0 + max(count, 0.0) / 8.0));

    // z / dz points away from the set, and |z| log |z| / |dz| is about the distance in pixels.
    const vec2 away = multiply(z, vec2(dz.x, -dz.y));
    const float facing = dot(away, vec2(-0.6, 0.8)) / max(length(away), 1e-30);
    colour *= 1.0 + RELIEF * (0.7 * facing - 0.3);
    const float gap = radius * log(radius) / max(length(dz), 1e-30);
    colour = mix(vec3(0.10, 0.05, 0.10), colour, sqrt(min(gap, 1.0)));
    return max(colour, 2.0 / 255.0); // black is kept for members
}

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;

    const float pixelSize = 1.0 / (push.resolution.y * push.zoom);
    const vec2 place = push.center + (vec2(pixel) + 0.5 - push.resolution / 2.0) * pixelSize;
    const vec2 c = HOME + SPAN * vec2(place.x, -place.y); // rows run down, the imaginary axis up
    const int limit = int(ITERATIONS + ITERATIONS_PER_OCTAVE * max(log2(push.zoom), 0.0));

    vec2 z = vec2(0.0), dz = vec2(0.0);
    int steps = 0;
    for (; steps < limit && dot(z, z) <= ESCAPE * ESCAPE; steps++) {
        dz = 2.0 * multiply(z, dz) + vec2(SPAN * pixelSize, 0.0);
        dz = clamp(dz, -1e12, 1e12); // near the edge it would overflow, and then turn to NaN
        z = multiply(z, z) + c;
    }

    const bool member = dot(z, z) <= ESCAPE * ESCAPE;
    imageStore(target, pixel, vec4(member ? vec3(0.0) : shade(z, dz, steps), 1.0));
}
