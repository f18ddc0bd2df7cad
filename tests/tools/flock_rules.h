// One step of one bird in double precision, against every other bird: no grid and no cull.
#ifndef FLOCK_RULES_H
#define FLOCK_RULES_H

#include <math.h>
#include <stddef.h>

typedef struct {
    float position[3], unused, velocity[3], number;
} Bird;

typedef struct {
    size_t count;
    Bird *birds;
} Flock;

typedef struct {
    double x, y, z;
} Vector;

// The tunables of flock/rules.glsl, and what the push constants say.
typedef struct {
    double separation_radius, alignment_radius, cohesion_radius, reach, speed;
    double separation, alignment, cohesion, crowd, homing, shyness, swirl, time;
    Vector camera;
} Rules;

static const Vector ROOST = {0.0, 3.7, -1.7};
static const Vector SHEET = {3.3, 1.4, 0.12};
static const double STEP = 1.0 / 60;

static inline Rules default_rules(size_t count)
{
    const double scale = cbrt(32768 / (double)count);
    return (Rules){
        .separation_radius = 0.02 * scale,
        .alignment_radius = 0.09 * scale,
        .cohesion_radius = 0.13 * scale,
        .reach = 0.13 * scale,
        .speed = 0.7 * sqrt(scale),
        .separation = 3,
        .alignment = 2,
        .cohesion = 0.3,
        .crowd = 12,
        .homing = 14,
        .shyness = 0.6,
        .camera = {0, -0.95, 0.42},
    };
}

static inline Vector vector(const float *v)
{
    return (Vector){v[0], v[1], v[2]};
}

// a + factor * b
static inline Vector add(Vector a, double factor, Vector b)
{
    return (Vector){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline double dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(Vector v)
{
    return sqrt(dot(v, v));
}

static inline Vector unit(Vector v)
{
    return length(v) == 0 ? v : add((Vector){0}, 1 / length(v), v);
}

// The four folds of flock/roost.glsl, in order for sign 1; sign -1 undoes them.
static inline Vector fold(Vector p, double sign, double phase)
{
    for (int i = 0; i < 4; i++) {
        const double angle = sign * (0.6 + 1.1 * cos(0.8 * p.x + 0.11 * phase));
        switch (sign > 0 ? i : 3 - i) {
        case 0:
            p.z += sign * 0.45 * sin(1.3 * p.x + 0.31 * phase);
            p.z += sign * 0.3 * sin(1.7 * p.y - 0.8 * p.x - 0.23 * phase);
            break;
        case 1:
            p = (Vector){p.x, p.y * cos(angle) - p.z * sin(angle),
                         p.y * sin(angle) + p.z * cos(angle)};
            break;
        case 2: p.z += sign * 0.6 * sin(0.9 * p.x - 0.19 * phase); break;
        default: p.x += sign * 0.6 * sin(1.5 * p.z + 0.13 * phase);
        }
    }
    return p;
}

static inline Vector way_home(Vector from_roost, double phase)
{
    const Vector p = fold(from_roost, -1, phase);
    const Vector q = {p.x / SHEET.x, p.y / SHEET.y, p.z / SHEET.z};
    if (length(q) <= 1) return (Vector){0};
    const Vector slope = {unit(q).x / SHEET.x, unit(q).y / SHEET.y, unit(q).z / SHEET.z};
    return add(fold(add(p, (1 - length(q)) / dot(slope, slope), slope), 1, phase), -1, from_roost);
}

static inline Vector way_to_ring(Vector from_roost)
{
    const Vector out = add(from_roost, -1.8, unit((Vector){from_roost.x, from_roost.y, 0}));
    return add((Vector){0}, fmin(0.3 - length(out), 0), unit(out));
}

static inline double falloff(double squared, double radius)
{
    if (squared == 0) return 1;
    if (squared >= radius * radius) return 0;
    return pow(1 - squared / (radius * radius), 2);
}

// The three rules, in units of speed^2 / reach.
static inline Vector flocking(const Rules *rules, Flock flock, const Bird *bird)
{
    Vector away = {0};
    Vector velocity = {0};
    Vector centre = {0};
    double aligned = 0;
    double gathered = 0;
    for (size_t i = 0; i < flock.count; i++) {
        const Vector offset = add(vector(flock.birds[i].position), -1, vector(bird->position));
        const double separation = falloff(dot(offset, offset), rules->separation_radius);
        const double alignment = falloff(dot(offset, offset), rules->alignment_radius);
        const double cohesion = falloff(dot(offset, offset), rules->cohesion_radius);
        if (separation + alignment + cohesion == 0) continue;
        away = add(away, -separation, unit(offset));
        velocity = add(velocity, alignment, vector(flock.birds[i].velocity));
        centre = add(centre, cohesion, unit(offset));
        aligned += alignment;
        gathered += cohesion;
    }
    const double room = fmax(1 - (gathered - 1) * 35 / (8 * fmax(rules->crowd, 1e-9)), -12);
    Vector urge = add((Vector){0}, rules->separation, away);
    urge = add(urge, rules->alignment / rules->speed / aligned, velocity);
    urge = add(urge, -rules->alignment / rules->speed, vector(bird->velocity));
    return add(urge, rules->cohesion * room / gathered, centre);
}

static inline Vector next_velocity(const Rules *rules, Flock flock, const Bird *bird)
{
    const Vector from_roost = add(vector(bird->position), -1, ROOST);
    const Vector from_camera = add(vector(bird->position), -1, rules->camera);
    const Vector sheet = way_home(from_roost, rules->speed * rules->time);
    const Vector ring = way_to_ring(from_roost);
    const Vector home = add(sheet, fmin(fabs(rules->swirl), 1), add(ring, -1, sheet));
    const double alarm = fmax(1 - length(from_camera) / (2 * rules->shyness + 1e-9), 0);
    Vector turn = add((Vector){0}, 1 / rules->reach, flocking(rules, flock, bird));
    turn = add(turn, rules->homing / fmax(length(home), 0.3), home);
    turn = add(turn, 30 * alarm * alarm, unit(from_camera));
    turn = add(turn, 3 * rules->swirl, unit((Vector){-from_roost.y, from_roost.x, 0}));

    const Vector velocity = add(vector(bird->velocity), STEP * rules->speed * rules->speed, turn);
    const double speed = length(velocity) + 6 * STEP * (rules->speed - length(velocity));
    return add((Vector){0}, fmin(speed, 2 * rules->speed), unit(velocity));
}

#endif
