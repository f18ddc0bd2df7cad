// The light on the flock: a sunset over a still lake. Colours are linear, and all of the scenery
// is infinitely far away, so it depends only on the direction of a ray.

const vec3 SUN = normalize(vec3(0.42, 1.0, 0.045));

float lattice(ivec2 corner)
{
    uint bits = uint(corner.x) * 0x9E3779B1u + uint(corner.y) * 0x85EBCA77u;
    bits = (bits ^ bits >> 15) * 0x9E3779B1u;
    return float((bits ^ bits >> 13) * 0x85EBCA77u >> 8) / 16777216.0;
}

// Smooth, from 0 to 1, with detail at four sizes.
float clouds(vec2 p)
{
    float sum = 0.0;
    for (float share = 8.0; share >= 1.0; share *= 0.5, p = mat2(1.8, 1.1, -1.1, 1.8) * p + 7.0) {
        ivec2 c = ivec2(floor(p));
        vec2 t = smoothstep(0.0, 1.0, fract(p));
        sum += share * mix(mix(lattice(c), lattice(c + ivec2(1, 0)), t.x),
                           mix(lattice(c + ivec2(0, 1)), lattice(c + 1), t.x), t.y);
    }
    return sum / 15.0;
}

vec3 sky(vec3 ray)
{
    float from_sun = distance(ray, SUN), warmth = exp(-1.1 * from_sun);
    vec3 light = mix(vec3(0.62, 0.42, 0.52), vec3(0.09, 0.17, 0.40), smoothstep(0.1, 0.85, ray.z));
    light += vec3(3.4, 1.15, 0.12) * warmth * exp(-3.2 * ray.z);
    light += vec3(5.0, 2.8, 0.9) * exp(-11.0 * from_sun);
    light += vec3(20, 14, 7) * (1.0 - smoothstep(0.014, 0.018, from_sun));

    float cloud = smoothstep(0.48, 0.8, clouds(vec2(0.9, 2.6) * ray.xy / (ray.z + 0.12)));
    vec3 lit = vec3(0.42, 0.22, 0.30) + vec3(2.0, 0.6, 0.2) * warmth;
    light = mix(light, lit, 0.65 * cloud * smoothstep(0.02, 0.15, ray.z));

    // Three ranges of hills, the farthest first and palest.
    vec2 bearing = direction(vec3(ray.xy, 0)).xy;
    for (float range = 1.0; range <= 3.0 && ray.z < 0.07; range++) {
        float ridge = (0.085 - 0.02 * range) * clouds((3.0 + range) * bearing + 11.0 * range);
        vec3 hill = vec3(0.08, 0.06, 0.13) + vec3(1.1, 0.36, 0.2) * warmth / (range * range);
        light = mix(hill, light, smoothstep(-0.0008, 0.0008, ray.z - ridge));
    }
    return light;
}

// Below the horizon, the lake mirrors the sky through slow ripples.
vec3 scenery(vec3 ray)
{
    if (ray.z >= 0.0) return sky(ray);
    vec2 water = ray.xy / (0.01 - ray.z);
    float wave = clouds(vec2(3.0, 14.0) * water + 0.2 * push.time) - 0.5;
    ray.z = -ray.z * (1.0 + 0.12 * wave);
    return sky(normalize(ray)) * vec3(0.74, 0.78, 0.84);
}

// A wing's colour. Birds are dark against the sky, but those that cross the light catch it, so
// patches that share a heading show as bands.
vec3 plumage(vec3 heading, vec3 normal, vec3 from_camera)
{
    normal = faceforward(normal, from_camera, normal);
    float sunlit = smoothstep(-0.1, 1.0, dot(heading, vec3(SUN.y, -SUN.x, 0)));
    vec3 colour = vec3(0.008, 0.009, 0.026) * (1.2 + 0.8 * normal.z);
    colour += vec3(0.10, 0.022, 0.012) * sunlit * (0.7 + 0.6 * dot(normal, SUN));
    return mix(vec3(0.30, 0.17, 0.22), colour, exp(-0.001 * dot(from_camera, from_camera)));
}
