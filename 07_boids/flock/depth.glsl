// A depth buffer made of atomics, at binding 4. A fragment is one number, with nearness in its high
// bits and colour in its low bits, so the greatest is the nearest and zero is an empty pixel.
// Colours run from 0 to 1 and are stored as square roots, which spends the bits on the darks.

#if ATOMIC64 && HAS_ATOMIC64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define Fragment uint64_t

// Positive floats order as their bits do, so the inverted bits are a nearness that loses nothing.
Fragment pack_fragment(float depth, vec3 colour)
{
    return packUint2x32(uvec2(packUnorm4x8(vec4(sqrt(colour), 0)), ~floatBitsToUint(depth)));
}
vec3 root_colour(Fragment fragment) { return unpackUnorm4x8(uint(fragment)).rgb; }
#else
#define Fragment uint

// 16 bits of nearness, 4,096 steps to each doubling of the depth from 1/64 to 1,024, and 16 bits
// of colour. Between two birds within one step, the colour decides.
Fragment pack_fragment(float depth, vec3 colour)
{
    uint nearness = uint(clamp(4096.0 * (10.0 - log2(depth)), 1.0, 65535.0));
    uvec3 bits = uvec3(round(sqrt(clamp(colour, 0.0, 1.0)) * vec3(31, 63, 31)));
    return nearness << 16 | bits.r << 11 | bits.g << 5 | bits.b;
}
vec3 root_colour(Fragment fragment)
{
    return vec3(uvec3(fragment >> 11, fragment >> 5, fragment) & uvec3(31, 63, 31)) /
           vec3(31, 63, 31);
}
#endif

layout(binding = 4) buffer Nearest { Fragment nearest[]; };

uint pixel_index(ivec2 pixel) { return pixel.y * uint(push.resolution.x) + pixel.x; }

// Invariant packed-depth: testing the depth and writing the colour are one atomic on one word.
// As separate steps, two birds can both pass the test, and the farther may be the last to write.
void keep_nearest(ivec2 pixel, Fragment fragment)
{
    atomicMax(nearest[pixel_index(pixel)], fragment);
}

vec3 nearest_colour(ivec2 pixel)
{
    vec3 root = root_colour(nearest[pixel_index(pixel)]);
    return root * root;
}
