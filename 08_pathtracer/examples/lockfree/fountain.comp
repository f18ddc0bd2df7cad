#version 460
// A fountain whose drops are born and die with no help from the host. A new drop pops its place
// from the stack, and pushes it back when it lands. The landing joins the ring, and an indirect
// pass turns each landing into spray. When the stack is empty, the jets stutter until drops land.

//!const NODES 65536
//!const BIRTHS 320
//!const CAPACITY 1024
//!const BUDGET 384

//!buffer 1 48*NODES
#include "stack.glsl"
//!pass fall NODES
#include "ring.glsl"
//!pass splash indirect=12
//!pass spout BIRTHS

// NODES drops fit in the air. In a frame the jets add BIRTHS, and at most BUDGET landings splash.
#ifndef SPRAY
#define SPRAY 2 // drops from each splash
#endif

#include <push.glsl>
#include <random.glsl>

// Time is in frames. The water is at z = 0, and the outer jets stand on a circle of radius 1.
const float GRAVITY = 0.0005, TAU = 6.2831853;

struct Drop {
    vec3 origin;
    uint age;
    vec3 velocity; // at the origin
    uint life;     // the age at which it lands, or 0 while this place is on the stack
    vec3 colour;
    uint splashes; // 1 from a jet, 0 for spray
};

layout(binding = 1) buffer Drops { Drop drops[]; };

vec3 position(Drop drop, float age)
{
    return drop.origin + age * drop.velocity - vec3(0, 0, 0.5 * GRAVITY * age * age);
}

// Throws a drop from one point of the water to another, to arrive after `flight` frames.
void launch(vec2 from, vec2 to, float flight, vec3 colour, uint splashes)
{
    uint node = stack_pop();
    if (node == NONE) return;
    vec3 velocity = vec3((to - from) / flight, 0.5 * GRAVITY * flight);
    drops[node] = Drop(vec3(from, 0), 0, velocity, uint(ceil(flight)), colour, splashes);
}

#include "fountain/jets.glsl"
#include "fountain/draw.glsl"

#ifdef PASS_FALL
layout(local_size_x = 128) in;

void main()
{
    uint node = gl_GlobalInvocationID.x;
    if (node >= NODES || drops[node].life == 0) return;
    if (++drops[node].age < drops[node].life) return;
    Drop drop = drops[node];
    if (drop.splashes != 0) ring_offer(packHalf2x16(position(drop, drop.age).xy));
    drops[node].life = 0;
    stack_push(node);
}
#endif

#ifdef PASS_SPLASH
layout(local_size_x = RING_GROUP) in;

void main()
{
    uint item, ticket;
    if (!ring_take(item, ticket)) return;
    vec2 at = unpackHalf2x16(item);
    uvec4 stream = random_stream(uvec2(ticket, 1), 0);
    for (uint i = 0; i < SPRAY; i++) {
        vec4 lot = random4(stream);
        launch(at, at + 0.16 * lot.x * heading(lot.y), 8.0 + 30.0 * lot.z * lot.z,
               0.35 * lamp_colour(length(at)), 0);
    }
}
#endif

#ifdef PASS_SPOUT
layout(local_size_x = 128) in;

void main()
{
    if (gl_GlobalInvocationID.x < BIRTHS) spout(gl_GlobalInvocationID.x);
}
#endif
