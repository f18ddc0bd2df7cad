// Stands in for the path tracer's path.glsl, and spoils one channel of three samples in every
// eight with the bits of a NaN or an infinity. Otherwise it returns VALUE.
#include "surface.glsl"
#include "scene.glsl"

vec3 radiance(vec3 origin, vec3 direction, inout uvec4 stream)
{
    const uint spoilers[3] = {0x7FC00000u, 0x7F800000u, 0xFF800000u};
    uint turn = (push.sampleIndex + gl_GlobalInvocationID.x) % 8;
    uvec3 bits = floatBitsToUint(vec3(VALUE));
    if (turn < 3) bits[gl_GlobalInvocationID.y % 3] = spoilers[turn];
    return uintBitsToFloat(bits);
}
