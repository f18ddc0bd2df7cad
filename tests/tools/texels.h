// Images as --dump writes them and --load reads them, for the checkers of the examples.
#ifndef TEXELS_H
#define TEXELS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double TAU = 6.28318530717958647692;

typedef struct {
    int width, height;
} Size;

static inline _Noreturn void give_up(const char *subject, const char *problem)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", subject, problem);
    _Exit(2);
}

static inline Size size_read(const char *text)
{
    char *end = NULL;
    const long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > 16384 || height > 16384)
        give_up(text, "expected WxH");
    return (Size){(int)width, (int)height};
}

static inline size_t cells(Size size)
{
    return (size_t)size.width * (size_t)size.height;
}

// The index of a cell in a world whose opposite edges meet.
static inline size_t wrapped(Size size, int x, int y)
{
    x = (x % size.width + size.width) % size.width;
    y = (y % size.height + size.height) % size.height;
    return (size_t)y * (size_t)size.width + (size_t)x;
}

static inline void *zeroed(size_t count, size_t bytes)
{
    void *const memory = calloc(count, bytes);
    if (!memory) give_up("calloc", "out of memory");
    return memory;
}

// The file must hold exactly this much.
static inline void *file_read(const char *path, size_t count, size_t bytes)
{
    void *const content = zeroed(count, bytes);
    FILE *const file = fopen(path, "rb");
    if (!file || fread(content, bytes, count, file) != count || fgetc(file) != EOF)
        give_up(path, "missing, or not of the expected size");
    fclose(file);
    return content;
}

static inline double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (exponent == 31) return NAN;
    const double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

// Writes one rgba16f texel to stdout. Its parts must be less than 65,504 in size.
static inline void halves_put(double red, double green, double blue)
{
    const double parts[] = {red, green, blue, 0};
    for (int i = 0; i < 4; i++) {
        const int exponent = ilogb(fmax(fabs(parts[i]), 0x1p-14));
        const long units = lround(ldexp(fabs(parts[i]), 10 - exponent));
        const uint16_t bits =
            (uint16_t)((parts[i] < 0 ? 32768 : 0) + 1024 * (exponent + 14) + units);
        fwrite(&bits, sizeof bits, 1, stdout);
    }
}

// From 0 to 1, and the same on every machine.
static inline double chance(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ldexp((double)(*state >> 11), -53);
}

// The larger of an error so far and a new difference. Unlike fmax, it keeps a NaN.
static inline double worse(double error, double difference)
{
    return isnan(difference) || fabs(difference) > error ? fabs(difference) : error;
}

static inline bool within(const char *what, double value, double least, double most)
{
    const bool holds = value >= least && value <= most;
    printf("%s %.5g (%g to %g)%s\n", what, value, least, most, holds ? "" : " WRONG");
    return holds;
}

#endif
