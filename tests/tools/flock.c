// Makes and checks states of the flock, as `--load 1=` and `--dump 1=` hold them.
// Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include "flock_rules.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "flock cloud COUNT X Y Z HALF_SIDE [VX VY VZ]\n"
    "                                     writes a cube of birds, with that or random velocities\n"
    "flock step BEFORE AFTER [SETTING...] checks one step; the birds may be in any order\n"
    "flock measure FILE [SETTING...]      prints figures about a state, one to a line\n"
    "flock depth FILE NEAREST W H BITS    checks a dump of binding 4, for birds too small to\n"
    "                                     have a shape, seen from the camera's start\n"
    "A SETTING is NAME=VALUE: a tunable of rules.glsl, TIME, CAMERA_X, CAMERA_Y, CAMERA_Z,\n"
    "or SAMPLE, the number of birds to look at (all).\n";

static _Noreturn void refuse(const char *message)
{
    fputs(message, stderr);
    _Exit(2);
}

static double number(const char *text)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value)) refuse(USAGE);
    return value;
}

static void *read_records(const char *path, size_t size, size_t *count)
{
    FILE *file = fopen(path, "rb");
    const long bytes = file && !fseek(file, 0, SEEK_END) ? ftell(file) : 0;
    if (bytes <= 0 || (size_t)bytes % size || fseek(file, 0, SEEK_SET)) refuse("not a dump\n");
    void *records = malloc((size_t)bytes);
    *count = (size_t)bytes / size;
    if (!records || fread(records, size, *count, file) != *count) refuse("read failed\n");
    fclose(file);
    return records;
}

static Flock flock_read(const char *path)
{
    Flock flock = {0};
    flock.birds = read_records(path, sizeof(Bird), &flock.count);
    return flock;
}

// Returns how many birds to look at.
static size_t apply_settings(Rules *rules, size_t count, char *const *words)
{
    double sample = (double)count;
    const struct {
        const char *prefix;
        double *value;
    } settings[] = {
        {"SEPARATION_RADIUS=", &rules->separation_radius},
        {"ALIGNMENT_RADIUS=", &rules->alignment_radius},
        {"COHESION_RADIUS=", &rules->cohesion_radius},
        {"SEPARATION=", &rules->separation},
        {"ALIGNMENT=", &rules->alignment},
        {"COHESION=", &rules->cohesion},
        {"SPEED=", &rules->speed},
        {"CROWD=", &rules->crowd},
        {"HOMING=", &rules->homing},
        {"SHYNESS=", &rules->shyness},
        {"SWIRL=", &rules->swirl},
        {"TIME=", &rules->time},
        {"CAMERA_X=", &rules->camera.x},
        {"CAMERA_Y=", &rules->camera.y},
        {"CAMERA_Z=", &rules->camera.z},
        {"SAMPLE=", &sample},
    };
    for (; *words; words++) {
        size_t i = 0;
        while (strncmp(*words, settings[i].prefix, strlen(settings[i].prefix)) != 0)
            if (++i == sizeof settings / sizeof *settings) refuse(USAGE);
        *settings[i].value = number(*words + strlen(settings[i].prefix));
    }
    if (sample < 1) refuse(USAGE);
    return (size_t)fmin(sample, (double)count);
}

static double random_signed(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 32) / 2147483648.0 - 1;
}

static int write_cloud(char *const *words)
{
    const size_t count = (size_t)fmax(number(words[0]), 0);
    uint64_t state = count;
    for (size_t i = 0; i < count; i++) {
        Bird bird = {.unused = 1, .number = (float)i};
        for (int axis = 0; axis < 3; axis++) {
            const double offset = number(words[4]) * random_signed(&state);
            bird.position[axis] = (float)(number(words[1 + axis]) + offset);
            bird.velocity[axis] =
                (float)(words[5] ? number(words[5 + axis]) : random_signed(&state));
        }
        if (fwrite(&bird, sizeof bird, 1, stdout) != 1) return 2;
    }
    return 0;
}

// Puts every bird at the index that its number gives. False if one is missing or is there twice.
static bool order_by_number(Flock flock)
{
    for (size_t i = 0; i < flock.count; i++) {
        while (flock.birds[i].number != (float)i) {
            const Bird bird = flock.birds[i];
            if (!(bird.number >= 0 && bird.number < (double)flock.count)) return false;
            Bird *place = &flock.birds[(size_t)bird.number];
            if (floorf(place->number) == floorf(bird.number)) return false;
            flock.birds[i] = *place;
            *place = bird;
        }
    }
    return true;
}

static int check_step(Flock before, Flock after, char *const *settings)
{
    Rules rules = default_rules(before.count);
    const size_t sample = apply_settings(&rules, before.count, settings);
    if (before.count != after.count || !order_by_number(before) || !order_by_number(after)) {
        fputs("a bird was lost or doubled\n", stderr);
        return 1;
    }
    double worst = 0;
    for (size_t n = 0; n < sample; n++) {
        const size_t i = n * before.count / sample;
        const Vector velocity = next_velocity(&rules, before, &before.birds[i]);
        const Vector position = add(vector(before.birds[i].position), STEP, velocity);
        const double error = length(add(vector(after.birds[i].velocity), -1, velocity));
        const double miss = length(add(vector(after.birds[i].position), -1, position));
        if (!(error <= 3e-5 * rules.speed && miss <= 1e-6 * (1 + length(position)))) {
            fprintf(stderr, "bird %zu is off by %.2g in velocity and %.2g in position\n", i, error,
                    miss);
            return 1;
        }
        worst = fmax(worst, error / rules.speed);
    }
    printf("%zu birds agree, within %.2g of the cruising speed\n", sample, worst);
    return 0;
}

// Figures about the flock as a whole. Rotation is 1 for a perfect mill, and drift for a flock
// that flies one way.
static void measure_whole(Flock flock, const Rules *rules)
{
    const double share = 1 / (double)flock.count;
    Vector centre = {0};
    for (size_t i = 0; i < flock.count; i++)
        centre = add(centre, share, vector(flock.birds[i].position));
    Vector spin = {0};
    Vector drift = {0};
    double most_spin = 0;
    double clearance = INFINITY;
    for (size_t i = 0; i < flock.count; i++) {
        const Vector position = vector(flock.birds[i].position);
        const Vector velocity = vector(flock.birds[i].velocity);
        spin = add(spin, 1, cross(add(position, -1, centre), velocity));
        most_spin += length(add(position, -1, centre)) * length(velocity);
        drift = add(drift, share, unit(velocity));
        clearance = fmin(clearance, length(add(position, -1, rules->camera)));
    }
    printf("rotation %.6f\ndrift %.6f\n", length(spin) / most_spin, length(drift));
    printf("from_roost %.6f\nclearance %.6f\n", length(add(centre, -1, ROOST)), clearance);
}

// Figures about birds within the widest radius. Coherence is the mean cosine between headings.
static void measure_neighbours(Flock flock, const Rules *rules, size_t sample)
{
    const double radius =
        fmax(rules->separation_radius, fmax(rules->alignment_radius, rules->cohesion_radius));
    double pairs = 0;
    double most = 0;
    double cosines = 0;
    for (size_t n = 0; n < sample; n++) {
        const Bird *bird = &flock.birds[n * flock.count / sample];
        double neighbours = 0;
        for (const Bird *other = flock.birds; other < flock.birds + flock.count; other++) {
            const Vector offset = add(vector(other->position), -1, vector(bird->position));
            if (other == bird || dot(offset, offset) >= radius * radius) continue;
            neighbours++;
            cosines += dot(unit(vector(bird->velocity)), unit(vector(other->velocity)));
        }
        pairs += neighbours;
        most = fmax(most, neighbours);
    }
    printf("neighbours %.1f\nmost_neighbours %.0f\n", pairs / (double)sample, most);
    printf("coherence %.6f\n", cosines / pairs);
}

static double stored_depth(const uint32_t *nearest, size_t pixel, bool wide)
{
    const uint32_t nearness = wide ? nearest[2 * pixel + 1] : nearest[pixel] >> 16;
    if (!nearness) return INFINITY;
    const union {
        uint32_t bits;
        float value;
    } depth = {.bits = ~nearness};
    return wide ? depth.value : exp2(10 - (nearness + 0.5) / 4096);
}

// Every pixel must hold the depth of its nearest bird. One on the edge between two may be in
// either, so each pixel has a depth that it must reach and one that it may.
static int check_depth(Flock flock, char *const *words)
{
    size_t pixels = 0;
    uint32_t *nearest = read_records(words[0], 8, &pixels);
    const double width = number(words[1]);
    const double height = number(words[2]);
    const bool wide = number(words[3]) == 64;
    if (width * height != (double)pixels) refuse(USAGE);
    const Vector forward = {0, cos(-0.42), sin(-0.42)};
    const Vector down = {0, forward.z, -forward.y};
    const Vector camera = default_rules(flock.count).camera;
    size_t wrong = 0;
    size_t contested = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        const double x = fmod((double)pixel, width) + 0.5 - width / 2;
        const double y = floor((double)pixel / width) + 0.5 - height / 2;
        double must = INFINITY;
        double may = INFINITY;
        size_t birds = 0;
        for (size_t i = 0; i < flock.count; i++) {
            const Vector p = add(vector(flock.birds[i].position), -1, camera);
            const double depth = dot(p, forward);
            const double scale = sqrt(3) / 2 * height / depth;
            const double off = fmax(fabs(p.x * scale - x), fabs(dot(p, down) * scale - y));
            if (depth <= 0.02 || off > 0.501) continue;
            may = fmin(may, depth);
            if (off < 0.499) must = fmin(must, depth);
            birds++;
        }
        const double found = stored_depth(nearest, pixel, wide);
        const double slack = wide ? 1.00001 : 1.0002;
        wrong += !(found <= must * slack && found >= may / slack);
        contested += birds > 1;
    }
    free(nearest);
    if (wrong) fprintf(stderr, "%zu pixels do not show their nearest bird\n", wrong);
    printf("contested %zu\n", contested);
    return wrong != 0;
}

int main(int argc, char **argv)
{
    if ((argc == 7 || argc == 10) && !strcmp(argv[1], "cloud")) return write_cloud(argv + 2);
    if (argc < 3) refuse(USAGE);
    const Flock flock = flock_read(argv[2]);
    int status = 0;
    if (argc >= 4 && !strcmp(argv[1], "step")) {
        const Flock after = flock_read(argv[3]);
        status = check_step(flock, after, argv + 4);
        free(after.birds);
    } else if (!strcmp(argv[1], "measure")) {
        Rules rules = default_rules(flock.count);
        const size_t sample = apply_settings(&rules, flock.count, argv + 3);
        measure_whole(flock, &rules);
        measure_neighbours(flock, &rules, sample);
    } else if (argc == 7 && !strcmp(argv[1], "depth")) {
        status = check_depth(flock, argv + 3);
    } else {
        refuse(USAGE);
    }
    free(flock.birds);
    return status;
}
