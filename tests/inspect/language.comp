// Uses as much of GLSL as it can, for the interpreter and the driver to agree on. Each invocation
// fills a row of words, which must be equal, and a row of floats, which must be close.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
//!buffer 0 4*32*128
//!buffer 1 4*32*128
//!buffer 2 32*160
//!buffer 3 64
//!image 4 rgba16f 8,4
//!pass language 32

layout(local_size_x = 16) in;
layout(constant_id = 0) const int SIDE = 2;
const int CELLS = SIDE * SIDE + (SIDE > 1 ? 1 : 0);

struct Laid { vec3 v; float f; mat3x2 m; float16_t halves[2]; uint64_t wide; };
layout(binding = 0) writeonly buffer Words { uint words[]; };
layout(binding = 1) writeonly buffer Floats { float floats[]; };
struct Both { Laid laid; uint pad[3]; };
layout(binding = 2, row_major) buffer Layouts { Both layouts[]; };
layout(binding = 3) buffer Counts { uint64_t big; int least, most; uint bits[3], sum; } counts;
layout(binding = 4, rgba16f) uniform image2D halves;
shared Laid passed[16];

uint word_at, float_at;
void put(uint x) { words[word_at++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(uint64_t x) { put(uint(x)), put(uint(x >> 32)); }
void put(float x) { floats[float_at++] = x; }
void put(vec2 v) { put(v.x), put(v.y); }
void put(vec3 v) { put(v.xy), put(v.z); }
void put(vec4 v) { put(v.xyz), put(v.w); }

uint collatz(uint n, out uint peak)
{
    peak = n;
    for (uint steps = 0;; steps++) {
        if (n == 1) return steps;
        if (n % 2 == 0) { n /= 2; continue; }
        n = 3 * n + 1, peak = max(peak, n);
    }
}

void integers(uint i, uint a, uint b)
{
    const int s = int(a), t = int(b % 1000) + 1;
    put(a / (b % 97 + 1)), put(a % 97), put(s / t), put(abs(s) % t), put(s >> i), put(a << i);
    put(-s), put(~a ^ b), put(sign(s)), put(clamp(s, -t, t)), put(clamp(a, b / 2, b));
    put(min(s, t)), put(max(a, b)), put(s < t), put(a >= b), put(findMSB(s)), put(findMSB(a >> i));
    put(findLSB(a << i)), put(bitCount(a)), put(bitfieldReverse(a)), put(bitfieldExtract(s, 3, 9));
    put(bitfieldExtract(a, 5, 20)), put(bitfieldInsert(a, b, int(i % 16), 7));
    uint high, low;
    int upper, lower;
    put(uaddCarry(a, b, high)), put(high), put(usubBorrow(a, b, high)), put(high);
    umulExtended(a, b, high, low), imulExtended(s, -t, upper, lower), put(high), put(upper);
    const uint64_t wide = packUint2x32(uvec2(a, b));
    put(wide * wide + (wide >> i)), put(uint64_t(int64_t(s) / t)), put(unpackUint2x32(wide).y);
    put(int(int16_t(s) * int16_t(3))), put(uint(uint8_t(a) + uint8_t(b)));
    put(collatz(i + 1, high)), put(high);
    int cells[CELLS];
    for (int k = 0; k < CELLS; k++) cells[k] = k * t;
    put(cells[i % CELLS]), put(uvec4(a, b, i, 7).wzyx[i % 4]);
    put(any(lessThan(uvec2(a, b), uvec2(1 << 30))) && all(notEqual(uvec2(i, i % 3), uvec2(1))));
    switch (i % 5) {
    case 0: low = 3;
    case 1: low += 4; break;
    case 3: if (i > 9) break;
    default: low = 9;
    }
    put(low);
}

void reals(uint a, float x, float y)
{
    put(vec4(sin(x), cos(x), tan(y), atan(x, y))), put(vec4(asin(y), acos(y), atan(x), tanh(x)));
    put(vec4(sinh(x), cosh(x), asinh(x), atanh(y))), put(vec4(exp(x), log(y), exp2(x), log2(y)));
    put(vec4(pow(y, x), sqrt(y), inversesqrt(y), acosh(1 + y))), put(vec2(radians(x), degrees(y)));
    put(vec4(floor(x), ceil(x), trunc(x), roundEven(x)));
    put(vec3(fract(x), mod(x, 0.75), sign(x)));
    put(vec4(mix(x, 3, y), step(y, x), smoothstep(-1, 2, x), fma(x, y, 2))), put(clamp(x, -y, y));
    float whole;
    int exponent;
    put(modf(x, whole)), put(whole), put(frexp(x, exponent)), put(exponent), put(ldexp(y, 3));
    put(int(x)), put(uint(8 * y)), put(float(int(a)));
    put(isinf(uintBitsToFloat(a & 0x7F800000 | 0x7E000000))), put(x != y);
    const vec3 u = vec3(x, y, 1), n = normalize(vec3(y, 2, x));
    put(cross(u, n)), put(reflect(u, n)), put(refract(normalize(u), n, 0.8));
    put(faceforward(u, n, -u)), put(vec3(length(u), distance(u, n), dot(u, n)));
    const mat3 m = outerProduct(u, n) + mat3(9);
    const mat3x2 flat_one = mat3x2(x, y, 1, 2, 3, 4);
    put(inverse(m)[1]), put(determinant(m)), put(flat_one * u), put(u.xy * flat_one);
    put((flat_one * m)[2]), put(transpose(flat_one)[1]), put(determinant(mat4(m)));
    put(unpackUnorm4x8(a)), put(unpackSnorm4x8(a));
    put(unpackSnorm2x16(a)), put(unpackUnorm2x16(a));
    put(packUnorm4x8(unpackUnorm4x8(a))), put(packSnorm2x16(unpackSnorm2x16(a)));
    put(packHalf2x16(unpackHalf2x16(a & 0xBFFFBFFF | 0x04000400)));
    put(float(float16_t(x) * 3.0hf));
    put(float((double(y) + 1e9lf) - 1e9lf)), put(unpackDouble2x32(double(a)).y);
}

void together(uint i, uint a)
{
    const uint lane = gl_SubgroupInvocationID;
    put(subgroupAdd(a)), put(subgroupExclusiveAdd(i)), put(subgroupInclusiveMax(int(a)));
    put(subgroupXor(a)), put(subgroupMin(float(i))), put(subgroupBroadcast(a, 2));
    put(subgroupShuffle(a, (lane + 3) % gl_SubgroupSize)), put(subgroupShuffleXor(a, 1));
    const uint above = subgroupShuffleUp(a, 1);
    put(lane > 0 ? above : 0), put(subgroupAny(i == 5)), put(subgroupAllEqual(i / 16));
    const uvec4 odd = subgroupBallot(a % 2 == 1 || lane == 3);
    put(odd.x), put(subgroupBallotExclusiveBitCount(odd)), put(subgroupBallotFindMSB(odd));
    put(subgroupBallotFindLSB(odd)), put(subgroupInverseBallot(odd)), put(gl_SubgroupLtMask.x);
    uint parted = 0;
    if (i % 3 == 0) parted = subgroupAdd(1) + 10 * uint(subgroupElect());
    else for (uint k = 0; k < i % 4; k++) parted += subgroupBroadcastFirst(i);
    put(parted), put(subgroupAdd(1)); // all have rejoined
}

void main()
{
    const uint i = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;
    const uint a = (i + 1) * 2654435761u, b = (a ^ a >> 13) * 1274126177u;
    word_at = float_at = 128 * i;
    integers(i, a, b);
    reals(a, (i - 15.3) / 7, (i + 1) / 37.0);
    together(i, a);

    passed[own] = Laid(vec3(i), 2, mat3x2(1, 2, 3, 4, 5, i), float16_t[](0.5hf, float16_t(i)), a);
    barrier();
    layouts[i].laid = passed[15 - own];
    layouts[i].laid.m[i % 3].y += 8;
    put(layouts[i].laid.m[2]), put(layouts.length());
    atomicAdd(counts.big, uint64_t(a)), atomicMin(counts.least, int(a));
    atomicMax(counts.most, int(b));
    atomicOr(counts.bits[0], 1 << i), atomicXor(counts.bits[1], a), atomicAdd(counts.sum, b);
    imageStore(halves, ivec2(i % 8, i / 8), vec4(i / 8.0, -3, 1024, 0.25));
    put(imageLoad(halves, ivec2(i % 8, i / 8))), put(imageSize(halves).x);
}
