// The lake and the sky around the fountain.

// A smooth random landscape, from -1 to 1.
float noise(vec2 at)
{
    vec2 f = smoothstep(0.0, 1.0, fract(at));
    uvec2 cell = uvec2(ivec2(floor(at)));
    uvec4 bits = (cell.x + uvec4(0, 1, 0, 1)) * 0x9E3779B1u ^ (cell.y + uvec4(0, 0, 1, 1)) * 7919;
    bits = (bits ^ bits >> 15) * 0x6A09E667u;
    vec4 corners = vec4((bits ^ bits >> 13) * 0xBB67AE85u >> 8) / 8388608.0 - 1.0;
    return mix(mix(corners.x, corners.y, f.x), mix(corners.z, corners.w, f.x), f.y);
}

// The slope of the water: rings that spread from the fountain, and a breeze.
vec2 ripples(vec2 at)
{
    float radius = length(at) + 1e-3, breeze = noise(at * vec2(5, 14) + push.time);
    float rings = sin(42.0 * radius - 5.0 * push.time + 3.0 * noise(3.0 * at));
    return 0.7 * at / radius * rings / (1.0 + 0.3 * radius * radius) + 0.6 * breeze;
}

// `at.y` is the height above the horizon, in picture heights.
vec3 sky(vec2 at)
{
    float height = at.y, west = exp(-2.0 * (at.x + 0.6) * (at.x + 0.6));
    vec3 colour = vec3(0.001, 0.002, 0.009) + vec3(0.006, 0.014, 0.05) * exp(-7.0 * height) +
                  vec3(0.42, 0.11, 0.03) * (0.06 + west) * exp(-22.0 * height);

    vec4 lot = vec4(scramble(uvec4(ivec2(floor(30.0 * at)), 0, 0)) >> 8) / 16777216.0;
    vec2 miss = (fract(30.0 * at) - 0.2 - 0.6 * lot.xy) * 24.0;
    colour += 2.0 * height * pow(lot.z, 14.0) * exp(-dot(miss, miss));

    // Two ranges of hills, of which the nearer is the darker.
    for (float range = 1.0; range <= 2.0 && height < 0.11; range++) {
        float ridge = 0.05 / range;
        for (float scale = 1.0; scale < 64.0; scale *= 2.3)
            ridge += 0.028 / range / scale * noise(vec2(3.5 * scale * at.x, 9.0 * range));
        colour = mix(0.3 * colour * vec3(0.6, 0.8, 1.2), colour,
                     smoothstep(-0.001, 0.001, height - ridge));
    }
    return colour;
}
