#version 460
// Slime mould: a million agents, each of which smells the trail ahead, turns toward the strongest
// scent, steps, and adds to it. None knows of another, yet together they build a network of veins.
// Three kinds each follow their own scent and shun the others'. The left button lures them, and the
// right one drives them off.
#include <push.glsl>

#ifndef FLOAT_ATOMICS
#define FLOAT_ATOMICS HAS_ATOMIC_FLOAT
#endif
#if FLOAT_ATOMICS
#extension GL_EXT_shader_atomic_float : require
#endif
#include <random.glsl>

//!size 1366 768
//!const WIDTH width
//!const HEIGHT height
//!const AGENTS pixels

//!buffer 1 AGENTS*16
// The trail, a channel for each kind, and the scent that is laid in this frame.
//!image 2 rgba16f
//!image 3 rgba16f
//!swap 2 3
//!sampler 4 2
//!buffer 5 pixels*3*4 clear

//!pass seed AGENTS once
//!pass move AGENTS
//!pass spread screen
//!pass show screen draw

// Try other creatures with --constant ID=VALUE. Each of these needs its decimal point.
layout(constant_id = 0) const float REACH = 12.0;  // cells from an agent to where it smells
layout(constant_id = 1) const float SPREAD = 0.35; // radians from straight ahead to either side
layout(constant_id = 2) const float TURN = 0.6;    // radians a frame, at most
layout(constant_id = 3) const float SPEED = 1.5;   // cells a frame
layout(constant_id = 4) const float KEEP = 0.8;    // the share of the trail that outlasts a frame
layout(constant_id = 5) const float SHUN = 0.5;    // how much the other kinds' scent repels
layout(constant_id = 6) const float CROWD = 8.0;   // past this, more scent attracts less

struct Agent { vec2 place; float heading; uint kind; };

layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1) buffer Agents { Agent agents[]; };
layout(binding = 3, rgba16f) uniform image2D trail;
layout(binding = 4) uniform sampler2D old_trail; // it repeats, so the world has no edge

const vec2 SIZE = vec2(WIDTH, HEIGHT);
const float TAU = 6.2831853;

vec2 toward(float angle) { return vec2(cos(angle), sin(angle)); }
uint slot(uvec2 cell, uint kind) { return 3 * (cell.y % HEIGHT * WIDTH + cell.x % WIDTH) + kind; }

// Many agents add to one cell at once, so each addition must be atomic.
#if FLOAT_ATOMICS
layout(binding = 5) buffer Laid { float laid[]; };
void lay(uint i, float scent) { atomicAdd(laid[i], scent); }
float laid_at(uint i) { return laid[i]; }
#else
// Every device can compare and swap a word. So add to what was last seen, and store the sum only if
// that is still there. If it is not, another agent has got through, and we start from its sum.
layout(binding = 5) buffer Laid { uint laid[]; };
void lay(uint i, float scent)
{
    uint seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCompSwap(laid[i], expected, floatBitsToUint(uintBitsToFloat(seen) + scent));
    } while (seen != expected);
}
float laid_at(uint i) { return uintBitsToFloat(laid[i]); }
#endif

#ifdef PASS_SEED
layout(local_size_x = 128) in;
void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= AGENTS) return;
    uvec4 stream = random_stream(uvec2(i, 0), 0);
    vec4 luck = random4(stream);
    vec2 place = SIZE * luck.xy;
    agents[i] = Agent(place, TAU * luck.z, i % 3);
}
#endif

#ifdef PASS_MOVE
layout(local_size_x = 128) in;

float smell(Agent agent, float side)
{
    vec2 nose = agent.place + REACH * toward(agent.heading + side * SPREAD);
    vec3 scent = texture(old_trail, nose / SIZE).rgb;
    scent = scent * exp(-scent / CROWD);
    float lure = float(push.buttons & 1) - float(push.buttons >> 1 & 1);
    float near = max(0.3 * HEIGHT - distance(nose, push.mouse * SIZE), 0);
    return (1 + SHUN) * scent[agent.kind] - SHUN * (scent.r + scent.g + scent.b) + lure * near;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= AGENTS) return;
    Agent agent = agents[i];
    uvec4 stream = random_stream(uvec2(i, 1), push.frame);
    float left = smell(agent, -1), ahead = smell(agent, 0), right = smell(agent, 1);
    float side = ahead > max(left, right) ? 0 : sign(right - left);
    agent.heading = mod(agent.heading + side * TURN * (0.5 + 0.5 * random4(stream).x), TAU);
    agent.place = mod(agent.place + SPEED * toward(agent.heading), SIZE);
    agents[i] = agent;

    // One unit of scent, shared among the four nearest cells.
    vec2 corner = floor(agent.place - 0.5), f = agent.place - 0.5 - corner;
    for (uint k = 0; k < 4; k++) {
        uvec2 offset = uvec2(k % 2, k / 2);
        vec2 share = mix(1 - f, f, bvec2(offset));
        lay(slot(uvec2(corner + SIZE) + offset, agent.kind), share.x * share.y);
    }
}
#endif

#ifdef PASS_SPREAD
layout(local_size_x = 16, local_size_y = 8) in;
void main()
{
    uvec2 cell = gl_GlobalInvocationID.xy;
    if (cell.x >= WIDTH || cell.y >= HEIGHT) return;
    // A sample between texels blends four, so four samples blur over all nine cells around.
    vec3 scent = vec3(0);
    for (uint k = 0; k < 4; k++)
        scent += KEEP / 4 * texture(old_trail, (cell + 0.25 + 0.5 * vec2(k % 2, k / 2)) / SIZE).rgb;
    for (uint kind = 0; kind < 3; kind++) scent[kind] += laid_at(slot(cell, kind));
    imageStore(trail, ivec2(cell), vec4(min(scent, 65504), 1)); // the largest half float
}
#endif

#ifdef PASS_SHOW
layout(local_size_x = 16, local_size_y = 8) in;
void main()
{
    const mat3 COLOURS = mat3(1, 0.5, 0.08, 0.03, 0.45, 0.7, 0.6, 0.05, 0.12);
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (cell.x >= WIDTH || cell.y >= HEIGHT) return;
    // Measured against the mean, so that the picture is as bright with any number of agents.
    vec3 scent = imageLoad(trail, cell).rgb * max(1 - KEEP, 0.01) * WIDTH * HEIGHT / AGENTS;
    vec3 light = COLOURS * (0.16 * scent * sqrt(scent)) + vec3(0.001, 0.0015, 0.004);
    imageStore(target, cell, vec4(pow(1 - exp(-light), vec3(1 / 2.2)), 1));
}
#endif
