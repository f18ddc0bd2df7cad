// The rules of the flock, shared by flock_pairs.comp, flock_lists.comp and flock_sorted.comp.
// A bird keeps clear of the nearest birds, matches the heading of those around it and closes up
// on the rest. Each shader finds a bird's neighbours in its own way, hands every candidate to
// notice(), and ends with fly().
//!const BIRDS count

// The same sky holds any number of birds: eight times as many are half the size, and each still
// has about 65 neighbours.
const float SCALE = pow(32768.0 / float(BIRDS), 1.0 / 3.0);

#ifndef SEPARATION_RADIUS
#define SEPARATION_RADIUS (0.02 * SCALE) // world units
#endif
#ifndef ALIGNMENT_RADIUS
#define ALIGNMENT_RADIUS (0.09 * SCALE) // world units
#endif
#ifndef COHESION_RADIUS
#define COHESION_RADIUS (0.13 * SCALE) // world units
#endif
#ifndef SPEED
#define SPEED (0.7 * sqrt(SCALE)) // cruising speed, world units a second
#endif
// The strengths have no unit: at 1, a rule can turn a bird about within one REACH of flight.
#ifndef SEPARATION
#define SEPARATION 3.0
#endif
#ifndef ALIGNMENT
#define ALIGNMENT 2.0
#endif
#ifndef COHESION
#define COHESION 0.3
#endif
#ifndef CROWD
#define CROWD 12.0 // neighbours at which cohesion turns from a pull into a push
#endif
#ifndef HOMING
#define HOMING 14.0 // how hard a stray turns back, radians per world unit flown
#endif
#ifndef SHYNESS
#define SHYNESS 0.6 // how far birds keep from the camera, world units
#endif
#ifndef SWIRL
#define SWIRL 0.0 // a shared urge to circle the roost: 1 makes a mill, -1 turns it the other way
#endif

const float REACH = 0.13 * SCALE;      // world units: stays put when a radius is tuned
const float LONGEST_STEP = 1.0 / 60.0; // seconds: a slow device shows slow motion, not chaos

// Separation, alignment, cohesion. A radius of 0 turns its rule off.
const vec3 RADII = max(vec3(SEPARATION_RADIUS, ALIGNMENT_RADIUS, COHESION_RADIUS), 1e-9);

// Invariant widest-radius: the search reaches as far as the widest rule, whichever that is.
// Culling at one rule's radius cuts another short as soon as someone tunes it to be wider.
const float WIDEST = max(RADII.x, max(RADII.y, RADII.z));

layout(push_constant) uniform Push {
    vec2 resolution, mouse, center;
    float zoom, time, deltaTime;
    uint frame, particleCount;
    float fovScale;
    vec4 camPos, camRight, camUp, camForward;
} push;

// Flight leaves both w components alone. velocity.w is the bird's number, which outlasts sorting.
struct Bird {
    vec4 position, velocity;
};
layout(binding = 1) buffer BirdsIn { Bird birds_in[]; };
layout(binding = 2) buffer BirdsOut { Bird birds_out[]; };

vec3 direction(vec3 v) { return v * inversesqrt(dot(v, v) + 1e-18); } // zero stays zero

#include "roost.glsl"

// Weighted sums over a bird's neighbours. The bird is one of them, so no weight is ever zero.
struct Neighbours {
    vec3 away;
    vec4 velocity, towards; // w is the sum of the weights
};
const Neighbours NOBODY = Neighbours(vec3(0), vec4(0), vec4(0));

bool in_sight(vec3 offset) { return dot(offset, offset) < WIDEST * WIDEST; }

// Each weight falls smoothly to zero at its radius, so nothing jolts as a neighbour comes or goes.
void notice(inout Neighbours seen, vec3 offset, vec3 velocity)
{
    vec3 weight = max(1.0 - dot(offset, offset) * (1.0 / (RADII * RADII)), 0.0);
    weight *= weight;
    vec3 towards = direction(offset);
    seen.away -= weight.x * towards;
    seen.velocity += weight.y * vec4(velocity, 1);
    seen.towards += weight.z * vec4(towards, 1);
}

// The acceleration that the three rules ask for.
vec3 flocking(vec3 velocity, Neighbours seen)
{
    // Cohesion reverses in a crowd. That pressure keeps the flock from collapsing into clumps,
    // where the search would cost the square of their size. 8/35 is the mean weight in a ball.
    float room = max(1.0 - (seen.towards.w - 1.0) / (max(CROWD, 1e-9) * 8.0 / 35.0), -12.0);
    vec3 urge = SEPARATION * seen.away;
    urge += ALIGNMENT * (seen.velocity.xyz / seen.velocity.w - velocity) / max(SPEED, 1e-9);
    urge += COHESION * room * seen.towards.xyz / seen.towards.w;
    return urge * SPEED * SPEED / REACH;
}

// The acceleration that keeps a bird near the roost and clear of the camera.
vec3 steering(vec3 position)
{
    vec3 home = mix(way_home(position), way_to_ring(position), min(abs(SWIRL), 1.0));
    vec3 from_camera = position - push.camPos.xyz;
    float alarm = max(1.0 - length(from_camera) / (2.0 * SHYNESS + 1e-9), 0.0);
    vec3 turn = HOMING * home / max(length(home), 0.3);
    turn += 30.0 * alarm * alarm * direction(from_camera);
    turn += 3.0 * SWIRL * around_roost(position);
    return turn * SPEED * SPEED;
}

Bird fly(Bird bird, Neighbours seen)
{
    float dt = min(push.deltaTime, LONGEST_STEP);
    vec3 velocity = bird.velocity.xyz;
    velocity += dt * (flocking(velocity, seen) + steering(bird.position.xyz));
    float speed = min(mix(length(velocity), SPEED, 6.0 * dt), 2.0 * SPEED);
    bird.velocity.xyz = speed * direction(velocity);
    bird.position.xyz += dt * bird.velocity.xyz;
    return bird;
}

#include "seed.glsl"
