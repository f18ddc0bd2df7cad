// A hazy morning in the mountains, which stands in for a photo. It is flat on purpose: its
// brightness keeps to the middle of the range, so equalising has something to do.
#include <random.glsl>

float lattice(int x, uint layer) { return scramble(uvec4(x, layer, 3, 0)).x / 4294967296.0; }

// Straight slopes between random heights, at ever finer scales.
float ridge(float x, uint layer)
{
    float height = 0;
    for (float scale = 1; scale < 200; scale *= 2.1) {
        int i = int(floor(x * scale));
        uint octave = 1000 * layer + uint(scale);
        height += (mix(lattice(i, octave), lattice(i + 1, octave), fract(x * scale)) - 0.5) / scale;
    }
    return height;
}

// p is in picture heights from the top centre, and so is a pixel's width.
vec3 landscape(vec2 p, float pixel)
{
    float sun = distance(p, vec2(0.08, 0.27));
    vec3 glow = vec3(0.2, 0.1, -0.16) * exp(-4 * sun);
    vec3 mist = vec3(0.74, 0.56, 0.52) + glow;
    vec3 colour = mix(vec3(0.34, 0.48, 0.7), mist, smoothstep(-0.15, 0.45, p.y)) + glow / 2;
    colour = mix(colour, vec3(0.95, 0.92, 0.85), smoothstep(-pixel, pixel, 0.05 - sun));
    for (uint layer = 0; layer < 6; layer++) {
        float near = layer / 5.0, x = p.x * (4 - 2.2 * near) + 20;
        float base = 0.4 + 0.46 * near, below = p.y - base - (0.13 + 0.06 * near) * ridge(x, layer);
        if (layer > 3) { // firs
            float row = p.x * (110 - 65 * near) + 500;
            float tall = 0.08 * near * near * (0.4 + lattice(int(row), layer));
            below += tall * (0.5 - abs(fract(row) - 0.5));
        }
        vec3 rock = mix(vec3(0.58, 0.53, 0.6), vec3(0.26, 0.33, 0.42), near);
        rock += glow * (1 - near) / 2;
        rock = mix(rock, mist, (0.6 - 0.45 * near) * smoothstep(0, 0.22, p.y - base));
        colour = mix(colour, rock, smoothstep(-pixel, pixel, below));
    }
    uvec4 grain = random_stream(uvec2(p / pixel + 16384), 0); // or a smooth sky shows bands
    return colour + (random4(grain).x - 0.5) / 255;
}
