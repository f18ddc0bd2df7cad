#version 460
// Ink in water, by the method of stable fluids: the flow carries itself and the ink along, and a
// pressure is then found that keeps it from piling up anywhere. What leaves at one edge comes back
// at the other. Drag to stir. Hold 1 to see the spin, 2 the pressure, and 3 the divergence.
#include <push.glsl>

//!size 960 540
//!const WIDTH width
//!const HEIGHT height
//!const ROUNDS 40
//!const SPOONS 3

// The flow, in cells a frame, and the ink: each is sampled as the last frame left it.
//!image 1 rgba16f
//!image 2 rgba16f
//!swap 1 2
//!image 3 rgba16f
//!image 4 rgba16f
//!swap 3 4
//!sampler 5 1
//!sampler 6 3
// Two planes each, one above the other: the last two guesses at the pressure, and the divergence
// before and after the solve.
//!image 7 r32f width,2*height
//!image 8 r32f width,2*height
//!buffer 9 SPOONS*48+4
//!uniform 10 9

//!pass stir SPOONS
//!pass advect screen
//!pass divergence screen
//!pass relax screen repeat ROUNDS
//!pass project screen
//!pass divergence screen
//!pass show screen draw

#ifndef GRIP
#define GRIP 0.3 // the share of a spoon's speed that the water under it takes on in a frame
#endif
#ifndef FADE
#define FADE 0.003 // the share of the ink and of the speed that is lost in a frame
#endif
#ifndef GROUP_HEIGHT
#define GROUP_HEIGHT 8 // cells; a workgroup is 16 wide
#endif
const float SPOON_RADIUS = 0.025 * HEIGHT; // cells
const float CUT = 10;                     // what the solve divides a ripple of divergence by

layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 2, rgba16f) uniform image2D flow;
layout(binding = 4, rgba16f) uniform image2D ink;
layout(binding = 5) uniform sampler2D old_flow;
layout(binding = 6) uniform sampler2D old_ink;
layout(binding = 7, r32f) uniform image2D pressure;
layout(binding = 8, r32f) uniform image2D divergence;

// One buffer, seen twice. `stir` writes it as storage, and every cell reads it as a uniform block.
// A uniform block pads each array element to 16 bytes; at 48, a Spoon lies alike in both.
struct Spoon { vec2 place, stroke, velocity; vec3 colour; float grip; };
layout(binding = 9) buffer Stirring { Spoon stirring[SPOONS]; uint held_until; };
layout(binding = 10) uniform Spoons { Spoon spoons[SPOONS]; };

#ifdef PASS_STIR
layout(local_size_x = 1) in;

vec2 path(uint spoon, float frame)
{
    float t = frame / 60, phase = 6.2832 * spoon / SPOONS;
    vec2 swing = vec2(sin(0.55 * t + phase), sin(0.9 * t + 2 * phase + 1));
    return (0.5 + vec2(0.3, 0.28) * swing) * vec2(WIDTH, HEIGHT);
}

void main()
{
    const vec3 INKS[] = {vec3(1, 0.3, 0.04), vec3(0.02, 0.45, 1), vec3(0.9, 0.04, 0.3)};
    uint i = gl_GlobalInvocationID.x;
    vec2 place = path(i, push.frame);
    vec2 jet = 2 * (place - path(i, push.frame - 1.0)); // the water runs ahead of the spoon
    Spoon spoon = Spoon(place, vec2(0), jet, INKS[i % 3], GRIP);
    // Spoon 0 goes to the pointer while a button is held. The right button stirs without ink.
    if (i == 0 && push.buttons != 0) {
        spoon.place = push.mouse * vec2(WIDTH, HEIGHT);
        if (push.frame > 0 && push.frame == held_until)
            spoon.stroke = spoon.place - stirring[0].place;
        spoon.velocity = spoon.stroke;
        spoon.colour = (push.buttons & 1) * INKS[push.frame / 120 % 3];
        held_until = push.frame + 1;
    } else if (push.buttons != 0) spoon.grip = 0; // the others rest
    stirring[i] = spoon;
}
#else
layout(local_size_x = 16, local_size_y = GROUP_HEIGHT) in;

// The grid is staggered. A cell's ink and pressure are at its centre, but its flow.x is what
// crosses its left side, and its flow.y what crosses its top.
const ivec2 SIZE = ivec2(WIDTH, HEIGHT), X = ivec2(1, 0), Y = ivec2(0, 1);

// The texel of a cell, which may lie one step past an edge.
ivec2 at(uint plane, ivec2 cell)
{
    cell += SIZE * (ivec2(lessThan(cell, ivec2(0))) - ivec2(equal(cell, SIZE)));
    return cell + ivec2(0, plane * HEIGHT);
}

vec2 flow_at(ivec2 cell) { return imageLoad(flow, at(0, cell)).xy; }
float pressure_at(uint plane, ivec2 cell) { return imageLoad(pressure, at(plane, cell)).x; }
float divergence_at(uint plane, ivec2 cell) { return imageLoad(divergence, at(plane, cell)).x; }

// A sampler blends along straight lines, which blurs a little in every frame. The blur is
// f(1 - f)/2 times the field's second difference, so four more samples can take it back.
vec4 sharp(sampler2D field, vec2 place)
{
    vec2 uv = place / SIZE, dx = vec2(X) / SIZE, dy = vec2(Y) / SIZE;
    vec2 f = fract(place - 0.5), blur = f * (1 - f) / 2;
    vec4 middle = texture(field, uv);
    return middle - blur.x * (texture(field, uv - dx) + texture(field, uv + dx) - 2 * middle)
                  - blur.y * (texture(field, uv - dy) + texture(field, uv + dy) - 2 * middle);
}

vec2 velocity(vec2 place)
{
    return vec2(texture(old_flow, (place + 0.5 * X) / SIZE).x,
                texture(old_flow, (place + 0.5 * Y) / SIZE).y);
}

// Each cell looks upstream for what is about to arrive. However fast the flow, it finds something
// that was already there, so nothing blows up: hence "stable".
void advect(ivec2 cell)
{
    vec2 centre = cell + 0.5, from = centre - velocity(centre - velocity(centre) / 2);
    vec2 moved = sharp(old_flow, from).xy * (1 - FADE);
    vec3 colour = max(sharp(old_ink, from).rgb, 0) * (1 - FADE);
    for (uint i = 0; i < SPOONS; i++) {
        // The pointer may jump far in a frame, so it touches all along its stroke.
        vec2 away = centre - spoons[i].place, stroke = spoons[i].stroke;
        away += stroke * clamp(-dot(away, stroke) / max(dot(stroke, stroke), 1), 0, 1);
        away /= SPOON_RADIUS;
        float touch = spoons[i].grip * exp(-dot(away, away));
        moved = mix(moved, spoons[i].velocity, touch);
        colour += touch * spoons[i].colour;
    }
    imageStore(flow, cell, vec4(moved, 0, 0));
    imageStore(ink, cell, vec4(colour, 1));
}

// What leaves a cell, less what enters it. The pass is listed twice, and `round` tells which.
void measure(ivec2 cell)
{
    vec2 gain = vec2(flow_at(cell + X).x, flow_at(cell + Y).y) - flow_at(cell);
    imageStore(divergence, at(push.round, cell), vec4(gain.x + gain.y));
}

// Moves each pressure toward the value that would cancel the cell's divergence. Neighbours are read
// from one plane and the result goes to the other, which still holds the guess before last.
// Overshooting from that guess by Chebyshev's weights spreads the news several times as fast.
void relax(ivec2 cell)
{
    uint now = push.round % 2;
    float here = pressure_at(now, cell), before = pressure_at(1 - now, cell);
    float around = pressure_at(now, cell - X) + pressure_at(now, cell + X) +
                   pressure_at(now, cell - Y) + pressure_at(now, cell + Y);
    float rate = acosh(CUT) / max(ROUNDS, 1);
    float excess = around - 4 * here - divergence_at(0, cell);
    float better = here + excess * (1 + 1 / cosh(rate)) / 8;
    float weight = push.round == 0 ? 1 : 2 / (1 + tanh(rate) * tanh(push.round * rate));
    imageStore(pressure, at(1 - now, cell), vec4(mix(before, better, weight)));
}

// Water is pushed from high pressure to low. The next frame's solve starts from plane 0.
void project(ivec2 cell)
{
    const uint last = ROUNDS % 2;
    float here = pressure_at(last, cell);
    vec2 slope = here - vec2(pressure_at(last, cell - X), pressure_at(last, cell - Y));
    imageStore(flow, cell, vec4(flow_at(cell) - slope, 0, 0));
    if (last == 1) imageStore(pressure, cell, vec4(here));
}

bool held(int digit) { return (push.keys >> digit & 1) != 0; }
vec3 by_sign(float x) { return abs(x) * (x > 0 ? vec3(1, 0.2, 0.03) : vec3(0.03, 0.3, 1)); }

void show(ivec2 cell)
{
    vec3 light = imageLoad(ink, cell).rgb;
    light *= 0.3 + 0.5 * length(light); // more contrast between thin ink and thick
    if (held(1)) {
        vec2 shear = flow_at(cell).yx - vec2(flow_at(cell - X).y, flow_at(cell - Y).x);
        light = by_sign(4 * (shear.x - shear.y));
    }
    if (held(2)) light = by_sign(pressure_at(0, cell) * 2e4 / (HEIGHT * HEIGHT));
    if (held(3)) light = by_sign(100 * divergence_at(1, cell));
    light += vec3(0.001, 0.0015, 0.004);
    imageStore(target, cell, vec4(pow(1 - exp(-light), vec3(1 / 2.2)), 1));
}

void main()
{
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, SIZE))) return;
#if defined PASS_ADVECT
    advect(cell);
#elif defined PASS_DIVERGENCE
    measure(cell);
#elif defined PASS_RELAX
    relax(cell);
#elif defined PASS_PROJECT
    project(cell);
#else
    show(cell);
#endif
}
#endif
