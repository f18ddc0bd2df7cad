// Files of bodies, as --dump writes them, and their gravity summed directly in double precision.
#ifndef BODIES_H
#define BODIES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    float position[3], mass, velocity[3], kind;
} Body;

typedef struct {
    Body *at;
    size_t count;
} Bodies;

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    double softening, halo;
} Law;

static const double HALO_RADIUS = 0.5, PI = 3.14159265358979323846;

static inline Vector vector(const float parts[3])
{
    return (Vector){parts[0], parts[1], parts[2]};
}

// a + scale * b
static inline Vector add(Vector a, double scale, Vector b)
{
    return (Vector){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline double dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double length(Vector a)
{
    return sqrt(dot(a, a));
}

static inline _Noreturn void give_up(int status, const char *subject, const char *problem)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", subject, problem);
    _Exit(status);
}

// The number in the last argument of the form NAME=NUMBER. A fallback of NAN makes it required.
static inline double setting(char **arguments, const char *name, double fallback)
{
    double value = fallback;
    const size_t size = strlen(name);
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, name, size) != 0 || (*arguments)[size] != '=') continue;
        const char *text = *arguments + size + 1;
        char *end = NULL;
        value = strtod(text, &end);
        if (*end || end == text) value = NAN;
    }
    if (!isfinite(value) || value < 0) give_up(2, name, "needs a number, zero or more");
    return value;
}

static inline Law law_from(char **arguments)
{
    return (Law){setting(arguments, "softening", NAN), setting(arguments, "halo", 0)};
}

static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) give_up(2, "memory", "ran out");
    return memory;
}

static inline Bodies bodies_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) give_up(2, path, "cannot be read");
    const long bytes = ftell(file);
    if (bytes <= 0 || (size_t)bytes % sizeof(Body)) give_up(2, path, "is not a list of bodies");
    const size_t count = (size_t)bytes / sizeof(Body);
    const Bodies bodies = {allocate(count, sizeof(Body)), count};
    if (fseek(file, 0, SEEK_SET) != 0 || fread(bodies.at, sizeof(Body), count, file) != count)
        give_up(2, path, "cannot be read");
    fclose(file);
    for (size_t i = 0; i < count; i++) {
        const Body *body = &bodies.at[i];
        if (!isfinite(length(vector(body->position)) + length(vector(body->velocity)) + body->mass))
            give_up(1, path, "holds a number that is not finite");
    }
    return bodies;
}

// The acceleration at a place. A body at that very place does not count.
static inline Vector direct_pull(Bodies bodies, Law law, Vector place)
{
    const double halo = dot(place, place) + HALO_RADIUS * HALO_RADIUS;
    Vector sum = add((Vector){0}, -law.halo / (halo * sqrt(halo)), place);
    for (size_t i = 0; i < bodies.count; i++) {
        const Vector offset = add(vector(bodies.at[i].position), -1, place);
        const double squared = dot(offset, offset) + law.softening * law.softening;
        if (squared > 0) sum = add(sum, bodies.at[i].mass / (squared * sqrt(squared)), offset);
    }
    return sum;
}

static inline int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Sorts the values, and gives the one with this share of the others below it.
static inline double quantile(double *values, size_t count, double share)
{
    if (count == 0) return NAN;
    qsort(values, count, sizeof *values, ascending);
    return values[(size_t)(share * (double)(count - 1))];
}

// Prints a measurement and says whether it is in range. NaN never is.
static inline bool within(const char *name, double value, double low, double high)
{
    const bool holds = value >= low && value <= high;
    printf("%s %.4g is %s %g to %g\n", name, value, holds ? "within" : "outside", low, high);
    return holds;
}

#endif
