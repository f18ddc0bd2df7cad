// The CPU's answer for the matmul examples: each element as a sum in double precision.
// Exits 0 if the product is right, 1 if not, 2 on bad usage or a bad file.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "matmul random TYPE COUNT SEED            writes COUNT numbers; TYPE is floats or halves\n"
    "matmul check TYPE M N K A B C [SAMPLE]   checks that C is A times B: all of it, or SAMPLE\n"
    "                                         elements, spread from the first to the last\n";

// Of the sum of the terms' sizes. Rounding in float stays well below this. One term lost in
// thousands does not, nor do sums kept in halves.
static const double TOLERANCE = 3e-6;

static _Noreturn void refuse(const char *message)
{
    fputs(message, stderr);
    _Exit(2);
}

static size_t number(const char *text)
{
    char *end = NULL;
    const unsigned long long value = strtoull(text, &end, 10);
    if (end == text || *end || value == 0 || value > UINT32_MAX) refuse(USAGE);
    return (size_t)value;
}

// A half has a sign, 5 bits of exponent and 10 of fraction.
static float half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = ldexpf((float)(exponent ? 1024 + fraction : 2 * fraction), exponent - 25);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static float *matrix_read(const char *path, size_t count, bool halves)
{
    FILE *const file = fopen(path, "rb");
    float *const values = calloc(count, sizeof *values);
    uint16_t *const packed = halves ? calloc(count, sizeof *packed) : NULL;
    if (!file || !values || (halves && !packed)) refuse("a matrix cannot be read\n");
    const size_t got = halves ? fread(packed, sizeof *packed, count, file)
                              : fread(values, sizeof *values, count, file);
    if (got != count || fgetc(file) != EOF) refuse("a matrix has the wrong size\n");
    for (size_t i = 0; halves && i < count; i++) values[i] = half_value(packed[i]);
    free(packed);
    fclose(file);
    return values;
}

// Floats lie between -1 and 1, and halves between 1/16 and 1 on either side of zero.
static int write_random(bool halves, size_t count, uint64_t state)
{
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const float value = (float)(state >> 40) / (float)(1 << 23) - 1;
        const uint16_t half = (uint16_t)((state >> 63 << 15) + (11 << 10) + (state >> 40 & 4095));
        if ((halves ? fwrite(&half, 2, 1, stdout) : fwrite(&value, 4, 1, stdout)) != 1) return 2;
    }
    return 0;
}

typedef struct {
    size_t m, n, k;
    float *a, *b, *c;
} Product;

static bool element_is_right(const Product *product, size_t index)
{
    const size_t row = index / product->n, column = index % product->n;
    double sum = 0, size = 0;
    for (size_t k = 0; k < product->k; k++) {
        const double term =
            (double)product->a[row * product->k + k] * product->b[k * product->n + column];
        sum += term;
        size += fabs(term);
    }
    if (fabs(product->c[index] - sum) <= TOLERANCE * size) return true; // never for a NaN
    fprintf(stderr, "row %zu, column %zu is %.9g, not %.9g\n", row, column,
            (double)product->c[index], sum);
    return false;
}

int main(int argc, char **argv)
{
    const bool halves = argc > 2 && !strcmp(argv[2], "halves");
    if (argc < 3 || (!halves && strcmp(argv[2], "floats") != 0)) refuse(USAGE);
    if (argc == 5 && !strcmp(argv[1], "random"))
        return write_random(halves, number(argv[3]), number(argv[4]));
    if ((argc != 9 && argc != 10) || strcmp(argv[1], "check") != 0) refuse(USAGE);

    Product product = {.m = number(argv[3]), .n = number(argv[4]), .k = number(argv[5])};
    const size_t count = product.m * product.n, sample = argc == 10 ? number(argv[9]) : count;
    product.a = matrix_read(argv[6], product.m * product.k, halves);
    product.b = matrix_read(argv[7], product.k * product.n, halves);
    product.c = matrix_read(argv[8], count, false);
    bool right = element_is_right(&product, 0);
    for (size_t i = 1; right && i < sample; i++)
        right = element_is_right(&product, i * (count - 1) / (sample - 1));
    free(product.a);
    free(product.b);
    free(product.c);
    return right ? 0 : 1;
}
