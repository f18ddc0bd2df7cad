// Stands in for the path tracer's path.glsl, and returns the random numbers that a path would use.
// Only sample SAMPLE is kept, as the others are not finite. DRAWS counts calls of random4.
#include "surface.glsl"
#include "scene.glsl"

vec3 radiance(vec3 origin, vec3 direction, inout uvec4 stream)
{
    vec4 numbers;
    for (int i = 0; i < DRAWS; i++) numbers = random4(stream);
    return push.sampleIndex == SAMPLE ? numbers.xyz : vec3(uintBitsToFloat(0x7F800000u));
}
