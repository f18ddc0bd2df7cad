// Draws the flock with no rasteriser and no depth test: each invocation paints one bird, and
// atomics decide what a pixel shows. The nearest bird gives the pixel its colour. All of them add
// to its opacity, which smooths edges and lets birds smaller than a pixel gather into smoke.
//!buffer 4 8*pixels clear draw
//!pass render count draw
//!pass tonemap screen draw

#ifndef WINGSPAN
#define WINGSPAN (0.052 * pow(SCALE, 1.15)) // world units
#endif
#ifndef ATOMIC64
#define ATOMIC64 1 // 0 takes the 32-bit path, as a device without 64-bit atomics does
#endif

#include "depth.glsl"
#include "sky.glsl"

layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 3, r32ui) uniform uimage2D opacity; // -log of the light let through
const float OPACITY_UNIT = 65536.0;

#ifdef PASS_RENDER
layout(local_size_x = 128) in;

const float NEAREST = 0.02; // world units from the camera
const float LARGEST = 0.1;  // wingspan over distance: one invocation paints the whole bird

float depth_of(vec3 position) { return dot(position - push.camPos.xyz, push.camForward.xyz); }

vec2 project(vec3 position)
{
    vec3 p = position - push.camPos.xyz;
    vec2 view = vec2(dot(p, push.camRight.xyz), -dot(p, push.camUp.xyz)) / depth_of(position);
    return 0.5 * (push.resolution + view * push.resolution.y / push.fovScale);
}

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

void paint(ivec2 pixel, float cover, Fragment fragment)
{
    keep_nearest(pixel, fragment);
    imageAtomicAdd(opacity, pixel, uint(ceil(-log(1.0 - 0.99 * cover) * OPACITY_UNIT)));
}

// Which of four points in a pixel lie inside a triangle: 1 or 0 for each.
vec4 inside(ivec2 pixel, vec2 a, vec2 b, vec2 c)
{
    vec4 x = pixel.x + vec4(1, 3, 5, 7) / 8.0, y = pixel.y + vec4(5, 1, 7, 3) / 8.0;
    vec4 ab = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
    vec4 bc = (c.x - b.x) * (y - b.y) - (c.y - b.y) * (x - b.x);
    vec4 ca = (a.x - c.x) * (y - c.y) - (a.y - c.y) * (x - c.x);
    return vec4(greaterThan(min(ab * bc, ab * ca), vec4(0))); // the same side of all three edges
}

void main()
{
    if (gl_GlobalInvocationID.x >= push.particleCount) return;
    Bird bird = birds_out[gl_GlobalInvocationID.x];
    vec3 at = bird.position.xyz;
    float depth = depth_of(at), span = min(WINGSPAN, LARGEST * depth);
    float pixels = 0.5 * span / depth * push.resolution.y / push.fovScale;
    vec2 middle = project(at), to_edges = min(middle, push.resolution - middle);
    float margin = min(to_edges.x, to_edges.y);
    if (!(depth > NEAREST && margin > -2.0 * pixels)) return;

    // A dart of two wings, hinged on the line from beak to tail.
    vec3 ahead = direction(bird.velocity.xyz + vec3(1e-6, 0, 0));
    vec3 across = direction(cross(ahead, vec3(0, 1e-3, 1))), up = cross(across, ahead);
    float flap = 0.2 + 0.55 * sin(16.0 * push.time + 6.2831853 * fract(0.618 * bird.velocity.w));
    vec2 beak = project(at + 0.3 * span * ahead), tail = project(at - 0.08 * span * ahead);
    vec2 tips[2];
    Fragment wings[2];
    for (int i = 0; i < 2; i++) {
        vec3 wing = (2 * i - 1) * cos(flap) * across + sin(flap) * up;
        tips[i] = project(at + span * (0.5 * wing - 0.3 * ahead));
        wings[i] = pack_fragment(depth, plumage(ahead, cross(ahead, wing), at - push.camPos.xyz));
    }

    if (pixels < 2.0) { // too small for a shape: its area will do
        float left = abs(cross2(tail - beak, tips[0] - beak));
        float right = abs(cross2(tail - beak, tips[1] - beak));
        float area = min(0.5 * (left + right), 1.0);
        if (margin > 0.0) paint(ivec2(middle), area, left > right ? wings[0] : wings[1]);
        return;
    }
    ivec2 low = ivec2(max(min(min(beak, tail), min(tips[0], tips[1])), 0.0));
    ivec2 high = ivec2(min(ceil(max(max(beak, tail), max(tips[0], tips[1]))), push.resolution));
    for (ivec2 pixel = low; pixel.y < high.y; pixel.y++) {
        for (pixel.x = low.x; pixel.x < high.x; pixel.x++) {
            vec4 left = inside(pixel, beak, tail, tips[0]);
            float cover = dot(max(left, inside(pixel, beak, tail, tips[1])), vec4(0.25));
            if (cover > 0.0) paint(pixel, cover, left != vec4(0) ? wings[0] : wings[1]);
        }
    }
}
#endif

#ifdef PASS_TONEMAP
layout(local_size_x = 16, local_size_y = 8) in;
void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(push.resolution)))) return;
    vec2 view = (2.0 * pixel + 1.0 - push.resolution) / push.resolution.y * push.fovScale;
    vec3 ray = (push.camForward + view.x * push.camRight - view.y * push.camUp).xyz;
    float clear = exp(-float(imageLoad(opacity, pixel).x) / OPACITY_UNIT);
    vec3 light = mix(nearest_colour(pixel), scenery(normalize(ray)), clear);
    imageStore(target, pixel, vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)), 1));
}
#endif
