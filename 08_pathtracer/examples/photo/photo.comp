#version 460
// Two filters for a photo of your own, loaded with --load 1=FILE.ppm: histogram equalisation and a
// Gaussian blur. From the left it shows the photo, equalised, and blurred. Drag to move the strips,
// or hold 1, 2 or 3 to see one of them whole.
#include <push.glsl>
#include "landscape.glsl"

//!size 960 540
// The photo, equalised, and blurred; then the blur halfway, in linear light.
//!image 1 rgba8
//!image 2 rgba8
//!image 3 rgba8
//!image 4 rgba16f
// How many pixels have each level of brightness, and the level that each becomes.
//!buffer 5 256*4
//!buffer 6 256*4
//!uniform 7 6

// The photo stands still, so the filters run only once it is loaded. Space runs them again.
//!pass paint screen once
//!pass count screen loaded
//!pass curve 256 loaded
//!pass equalise screen loaded
//!pass blur width,height loaded
//!pass blur height,width loaded
//!pass show screen draw

layout(constant_id = 0) const int RADIUS = 12; // pixels that the blur reaches: three deviations
layout(constant_id = 1) const int VIEW = 0;    // 1, 2 or 3 is like holding that key

layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1, rgba8) uniform image2D photo;
layout(binding = 2, rgba8) uniform image2D equalised;
layout(binding = 3, rgba8) uniform image2D blurred;
layout(binding = 4, rgba16f) uniform image2D halfway;
layout(binding = 5) buffer Histogram { uint histogram[256]; };
layout(binding = 6) buffer Curve { uint curve[256]; };
// The same bytes. A uniform block would pad each uint of an array to 16, so it takes them in fours.
layout(binding = 7) uniform Table { uvec4 table[64]; };

#if defined PASS_CURVE || defined PASS_BLUR
layout(local_size_x = 128) in;
#else
layout(local_size_x = 16, local_size_y = 8) in;
#endif

// From 0 to 255. The eye is most sensitive to green.
uint level_of(vec3 colour) { return uint(dot(round(255 * colour), vec3(54, 183, 19)) + 128) / 256; }
bool inside(ivec2 pixel) { return all(lessThan(pixel, imageSize(photo))); }

// --load comes after the `once` passes, so a photo replaces this.
#ifdef PASS_PAINT
void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 p = (pixel + 0.5 - vec2(push.resolution.x / 2, 0)) / push.resolution.y;
    if (inside(pixel)) imageStore(photo, pixel, vec4(landscape(p, 1 / push.resolution.y), 1));
}
#endif

// Neighbours are alike, and would queue at one counter. So a workgroup counts in shared memory
// first, and adds to the histogram once for each level that it has met.
#ifdef PASS_COUNT
shared uint counts[256];
void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    for (uint i = gl_LocalInvocationIndex; i < 256; i += 128) counts[i] = 0;
    barrier();
    if (inside(pixel)) atomicAdd(counts[level_of(imageLoad(photo, pixel).rgb)], 1);
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < 256; i += 128)
        if (counts[i] != 0) atomicAdd(histogram[i], counts[i]);
}
#endif

// A level becomes its rank: of the pixels at other levels, the share that is darker. So the darkest
// turns black and the brightest white, and a photo of one level stays as it is.
#ifdef PASS_CURVE
void main()
{
    uint level = gl_GlobalInvocationID.x, darker = 0, brighter = 0;
    for (uint i = 0; i < 256; i++) {
        if (i < level) darker += histogram[i];
        if (i > level) brighter += histogram[i];
    }
    uint others = darker + brighter;
    curve[level] = others == 0 ? level : uint(255.0 * darker / others + 0.5);
}
#endif

// Adding the same to red, green and blue changes the brightness and keeps the tint.
#ifdef PASS_EQUALISE
void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel)) return;
    vec3 colour = imageLoad(photo, pixel).rgb;
    uint level = level_of(colour);
    float gain = float(table[level / 4][level % 4]) - level;
    imageStore(equalised, pixel, vec4(colour + gain / 255, 1));
}
#endif

// A Gaussian is separable: blurring the rows and then the columns equals blurring over a square.
// The pass is listed once for each. A workgroup takes 128 pixels of one line, and fetches those and
// the RADIUS on either side only once. Past the photo's edge, the edge goes on.
#ifdef PASS_BLUR
shared vec3 line[128 + 2 * RADIUS];

// Light adds up, and sRGB's bytes do not: blurring those would darken every bright edge.
vec3 to_light(vec3 c)
{
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045)));
}

vec3 to_srgb(vec3 c)
{
    return mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308)));
}

void main()
{
    bool rows = push.round == 0;
    ivec2 along = rows ? ivec2(1, 0) : ivec2(0, 1);
    ivec2 pixel = ivec2(rows ? gl_GlobalInvocationID.xy : gl_GlobalInvocationID.yx);
    int own = int(gl_LocalInvocationID.x);
    for (int i = own; i < 128 + 2 * RADIUS; i += 128) {
        ivec2 from = clamp(pixel + (i - own - RADIUS) * along, ivec2(0), imageSize(photo) - 1);
        line[i] = rows ? to_light(imageLoad(photo, from).rgb) : imageLoad(halfway, from).rgb;
    }
    barrier();
    vec4 sum = vec4(0); // the weights add up in w
    for (int i = -RADIUS; i <= RADIUS; i++)
        sum += exp(-4.5 * i * i / max(RADIUS * RADIUS, 1)) * vec4(line[own + RADIUS + i], 1);
    if (!inside(pixel)) return;
    if (rows) imageStore(halfway, pixel, sum / sum.w);
    else imageStore(blurred, pixel, vec4(to_srgb(sum.rgb / sum.w), 1));
}
#endif

#ifdef PASS_SHOW
void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel)) return;
    float middle = (push.buttons & 1) != 0 ? push.mouse.x : 0.5;
    float across = pixel.x - middle * push.resolution.x, half_strip = push.resolution.x / 5;
    int view = (push.keys & 14) != 0 ? findLSB(push.keys & 14) : VIEW; // bits 1 to 3
    bool divider = view == 0 && abs(abs(across) - half_strip) < 1;
    if (view == 0) view = across < -half_strip ? 1 : across < half_strip ? 2 : 3;
    vec4 colour = view == 1 ? imageLoad(photo, pixel)
                : view == 2 ? imageLoad(equalised, pixel) : imageLoad(blurred, pixel);
    imageStore(target, pixel, divider ? vec4(1) : colour);
}
#endif
