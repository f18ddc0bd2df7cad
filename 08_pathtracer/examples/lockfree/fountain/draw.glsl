// Draws the fountain at dusk. Each drop adds a streak of light to the picture, and another to a
// mirrored picture, which the water shows through its ripples. A coarse, blurred copy is the mist.
//!const MIST 64
//!buffer 2 16*pixels clear draw
//!buffer 3 8*MIST*MIST clear draw
//!buffer 4 16*MIST*MIST
//!pass streak NODES draw
//!pass blur MIST*MIST draw
//!pass shade screen draw

layout(binding = 0, rgba8) uniform writeonly image2D target;
// Red, green and blue have 21 bits each, so one atomic adds a colour.
layout(binding = 2) buffer Light { uint64_t light[]; }; // for each pixel: direct, then mirrored
layout(binding = 3) buffer Coarse { uint64_t coarse[]; };
layout(binding = 4) buffer Mist { vec3 mist[]; };

uint64_t pack_light(vec3 colour)
{
    u64vec3 bits = u64vec3(uvec3(min(colour, 32.0) * 1024.0 + 0.5));
    return bits.r | bits.g << 21 | bits.b << 42;
}

vec3 unpack_light(uint64_t bits)
{
    return vec3(uvec3(u64vec3(bits, bits >> 21, bits >> 42) & 0x1FFFFFul)) / 1024.0;
}

// The camera looks level along y. A view position is in picture heights, with y down.
const vec3 EYE = vec3(0, -4.2, 0.56);
const float FOCAL = 1.86, HORIZON = -0.06, MIST_SPAN = 2.0;

vec2 project(vec3 point)
{
    vec2 turn = heading(0.021 + push.time / 120.0); // the fountain turns once in two minutes
    vec3 p = vec3(mat2(turn, -turn.y, turn.x) * point.xy, point.z) - EYE;
    return vec2(p.x, -p.z) * FOCAL / p.y + vec2(0, HORIZON);
}

float pixels_a_unit() { return push.resolution.y * push.zoom; }

vec2 pixel_of(vec2 view) { return (view - push.center) * pixels_a_unit() + 0.5 * push.resolution; }

// Where a pixel's light is, or -1 outside the picture.
int light_index(vec2 pixel, int mirrored)
{
    bool inside = all(greaterThanEqual(pixel, vec2(0))) && all(lessThan(pixel, push.resolution));
    return inside ? 2 * (int(pixel.y) * int(push.resolution.x) + int(pixel.x)) + mirrored : -1;
}

#ifdef PASS_STREAK
layout(local_size_x = 128) in;

// Shares the light among the four nearest pixels.
void splat(vec2 pixel, int mirrored, vec3 colour)
{
    for (int corner = 0; corner < 4; corner++) {
        vec2 middle = floor(pixel - 0.5) + vec2(corner & 1, corner >> 1) + 0.5;
        vec2 share = 1.0 - abs(middle - pixel);
        int index = light_index(middle, mirrored);
        if (index >= 0) atomicAdd(light[index], pack_light(colour * share.x * share.y));
    }
}

void main()
{
    uint node = gl_GlobalInvocationID.x;
    if (node >= NODES || drops[node].life == 0) return;
    Drop drop = drops[node];
    vec3 head = position(drop, drop.age + 1.0), tail = position(drop, drop.age);
    vec3 colour = drop.colour * 4.2e-6 * pixels_a_unit() * pixels_a_unit();
    vec2 from = pixel_of(project(tail)), to = pixel_of(project(head));
    float steps = clamp(ceil(distance(from, to)), 1.0, 16.0);
    for (float i = 0.5; i < steps; i++) splat(mix(from, to, i / steps), 0, colour / steps);
    splat(pixel_of(project(tail * vec3(1, 1, -1))), 1, colour);

    uvec2 cell = min(uvec2(max(project(tail) / MIST_SPAN + 0.5, 0.0) * MIST), MIST - 1);
    atomicAdd(coarse[cell.y * MIST + cell.x], pack_light(drop.colour / 16.0));
}
#endif

#ifdef PASS_BLUR
layout(local_size_x = 128) in;

void main()
{
    int i = int(gl_GlobalInvocationID.x);
    if (i >= MIST * MIST) return;
    ivec2 cell = ivec2(i % MIST, i / MIST), low = max(cell - 8, 0), high = min(cell + 8, MIST - 1);
    vec3 sum = vec3(0);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            float far = distance(vec2(x, y), vec2(cell));
            float weight = exp(-0.5 * far * far) + 0.25 * exp(-0.075 * far * far);
            sum += weight * unpack_light(coarse[y * MIST + x]);
        }
    }
    mist[i] = sum / 600.0;
}
#endif

#ifdef PASS_SHADE
#include "scenery.glsl"
layout(local_size_x = 16, local_size_y = 8) in;

vec3 light_at(vec2 pixel, int mirrored)
{
    int index = light_index(pixel, mirrored);
    return index < 0 ? vec3(0) : unpack_light(light[index]);
}

vec3 mist_at(vec2 view)
{
    vec2 place = clamp((view / MIST_SPAN + 0.5) * MIST - 0.5, 0.0, MIST - 1.001), f = fract(place);
    uint i = uint(place.y) * MIST + uint(place.x);
    return mix(mix(mist[i], mist[i + 1], f.x), mix(mist[i + MIST], mist[i + MIST + 1], f.x), f.y);
}

// What lies behind the drops: the sky, or the water, which mirrors both and glows over its lamps.
vec3 backdrop(vec2 view)
{
    float below = max(view.y - HORIZON, 1e-4);
    vec2 at = EYE.xy + vec2(view.x, FOCAL) * EYE.z / below, slope = ripples(at);
    vec2 bent = view + slope * below * vec2(0.02, 0.06);
    vec3 colour = sky(vec2(bent.x, abs(bent.y - HORIZON)));
    if (view.y < HORIZON) return colour;

    colour *= mix(0.8, 0.3, smoothstep(0.0, 0.4, below));
    for (float i = -2.0; i <= 2.0; i++)
        colour += 0.044 * light_at(pixel_of(bent + vec2(0, 0.002 * i)), 1);
    float radius = length(at);
    return colour + 0.06 * lamp_colour(radius) * exp(-0.3 * radius * dot(at, at)) * (1.3 + slope.y);
}

void main()
{
    vec2 pixel = vec2(gl_GlobalInvocationID.xy) + 0.5;
    if (any(greaterThan(pixel, push.resolution))) return;
    vec2 view = push.center + (pixel - 0.5 * push.resolution) / pixels_a_unit();
    vec3 sum = backdrop(view) + light_at(pixel, 0) + mist_at(view);
    sum += 0.07 * dot(sum, vec3(0.33)); // so that the brightest light turns white
    imageStore(target, ivec2(pixel), vec4(pow(1.0 - exp(-sum), vec3(1.0 / 2.2)), 1));
}
#endif
