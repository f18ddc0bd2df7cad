// Draws a tile for each node, in its function's colour. The more bits its row has, the brighter it
// is, and an empty row is black. Red stripes mean that a flag is up.
//!pass paint screen draw

#ifdef PASS_PAINT
layout(binding = 0, rgba8) uniform writeonly image2D target;

void main()
{
    uvec2 pixel = gl_GlobalInvocationID.xy, size = uvec2(push.resolution);
    if (any(greaterThanEqual(pixel, size))) return;
    uint across = uint(ceil(sqrt(NODES * push.resolution.x / push.resolution.y)));
    vec2 place = (vec2(pixel) + 0.5) / push.resolution * vec2(across, (NODES - 1) / across + 1);
    uint node = uint(place.y) * across + uint(place.x);

    vec3 colour = vec3(0);
    if (node < NODES && all(greaterThan(fract(place), vec2(0.1)))) {
        float bits = 0.0;
        for (uint word = 0; word < WORDS; word++) bits += bitCount(rows[node * WORDS + word]);
        float angle = scramble(uvec4(homes[node].entry)).x % 44;
        vec3 hue = 0.6 + 0.4 * cos(angle + vec3(0, 2, 4));
        if (bits > 0.0) colour = hue * (1.0 - 0.7 * exp(-bits / 12.0));
    }
    if (flags != 0 && (pixel.x + pixel.y) % 48 < 12) colour = vec3(1, 0, 0);
    imageStore(target, ivec2(pixel), vec4(colour, 1));
}
#endif
