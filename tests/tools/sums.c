// Checks dumps of the path tracer's sum: four floats a pixel, radiance and the number of samples.
// Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "sums flat FILE VALUE TOL LOW HIGH  every mean is within TOL (relative) of VALUE, and the\n"
    "                                   mean number of samples is from LOW to HIGH\n"
    "sums error FILE REFERENCE          prints the root mean square error: plain, then relative\n"
    "sums agree A B WIDTH TOL           the mean colours agree within TOL (relative), and within\n"
    "                                   4 TOL in each of 3x3 regions\n"
    "sums streams FILE                  the colours are distinct, uniform and uncorrelated\n"
    "sums lamp FILE WIDTH TOL           it shows tests/shaders/bare_scene.glsl's floor as the\n"
    "                                   closed form has it, from the start camera\n";

typedef struct {
    float rgb[3], samples;
} Sum;

typedef struct {
    size_t count;
    Sum *pixels;
} Sums;

static Sums sums_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long bytes = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    Sums sums = {.count = bytes > 0 ? (size_t)bytes / sizeof(Sum) : 0};
    if (sums.count > 0 && fseek(file, 0, SEEK_SET) == 0) sums.pixels = malloc((size_t)bytes);
    if (!sums.pixels || fread(sums.pixels, sizeof(Sum), sums.count, file) != sums.count) {
        fprintf(stderr, "cannot read %s\n", path);
        _Exit(2);
    }
    fclose(file);
    return sums;
}

static double mean(Sums sums, size_t pixel, size_t channel)
{
    return (double)sums.pixels[pixel].rgb[channel] / (double)sums.pixels[pixel].samples;
}

static bool flat(Sums sums, double value, double tolerance, double low, double high)
{
    double samples = 0;
    for (size_t i = 0; i < sums.count; i++) {
        samples += (double)sums.pixels[i].samples / (double)sums.count;
        for (size_t c = 0; c < 3; c++) {
            if (fabs(mean(sums, i, c) - value) <= tolerance * value) continue;
            printf("pixel %zu has the mean %g, not %g\n", i, mean(sums, i, c), value);
            return false;
        }
    }
    printf("%g samples a pixel\n", samples);
    return samples > low - 1e-3 && samples < high + 1e-3;
}

// The relative error divides by the reference plus 0.1, so that highlights do not decide it alone.
static bool error(Sums sums, Sums reference)
{
    double plain = 0, relative = 0;
    for (size_t i = 0; i < sums.count; i++) {
        for (size_t c = 0; c < 3; c++) {
            const double truth = mean(reference, i, c), miss = mean(sums, i, c) - truth;
            plain += miss * miss;
            relative += pow(miss / (truth + 0.1), 2);
        }
    }
    const double values = 3 * (double)sums.count;
    printf("%.6f %.6f\n", sqrt(plain / values), sqrt(relative / values));
    return isfinite(plain + relative);
}

static bool agree(Sums a, Sums b, size_t width, double tolerance)
{
    enum { WHOLE = 9 };
    double inA[WHOLE + 1][3] = {{0}}, inB[WHOLE + 1][3] = {{0}};
    for (size_t i = 0; i < a.count; i++) {
        const size_t region = i / width * 3 * width / a.count * 3 + i % width * 3 / width;
        for (size_t c = 0; c < 3; c++) {
            inA[region][c] += mean(a, i, c);
            inB[region][c] += mean(b, i, c);
            inA[WHOLE][c] += mean(a, i, c);
            inB[WHOLE][c] += mean(b, i, c);
        }
    }
    bool good = true;
    for (size_t region = 0; region <= WHOLE; region++) {
        printf("%s", region == WHOLE ? "whole: " : "region:");
        for (size_t c = 0; c < 3; c++) {
            const double ratio = inA[region][c] / inB[region][c];
            printf(" %.4f", ratio);
            good = good && fabs(ratio - 1) <= (region == WHOLE ? 1 : 4) * tolerance;
        }
        printf("\n");
    }
    return good;
}

static int by_colour(const void *a, const void *b)
{
    const Sum *first = a, *second = b;
    for (size_t c = 0; c < 3; c++)
        if (first->rgb[c] != second->rgb[c]) return first->rgb[c] < second->rgb[c] ? -1 : 1;
    return 0;
}

// Three numbers are 72 bits, which do not repeat by chance. The statistics are in standard
// deviations of what true random numbers would give.
static bool streams(Sums sums)
{
    const double n = (double)sums.count;
    bool random = true;
    for (size_t c = 0; c < 3; c++) {
        double bias = 0, spread = 0, sideways = 0, across = 0;
        for (size_t i = 0; i < sums.count; i++) {
            const double value = (mean(sums, i, c) - 0.5) * sqrt(12);
            bias += value;
            spread += (value * value - 1) / sqrt(0.8);
            sideways += value * (mean(sums, (i + 1) % sums.count, c) - 0.5) * sqrt(12);
            across += value * (mean(sums, i, (c + 1) % 3) - 0.5) * sqrt(12);
        }
        printf("bias %.1f, spread %.1f, correlation with the next pixel %.1f and number %.1f\n",
               bias / sqrt(n), spread / sqrt(n), sideways / sqrt(n), across / sqrt(n));
        random = random && hypot(hypot(bias, spread), hypot(sideways, across)) < 5 * sqrt(n);
    }
    qsort(sums.pixels, sums.count, sizeof(Sum), by_colour);
    size_t repeats = 0;
    for (size_t i = 1; i < sums.count; i++)
        repeats += by_colour(&sums.pixels[i - 1], &sums.pixels[i]) == 0;
    printf("%zu of %zu streams repeat another\n", repeats, sums.count);
    return random && repeats == 0;
}

// A ball of radiance L and radius r, at a distance d and a height h, gives a diffuse floor of
// colour k the radiance k L (r / d)^2 h / d. The light of the far floor changes too fast within a
// pixel to be judged at its middle, so the top third of the picture is left out.
static bool lamp(Sums sums, size_t width, double tolerance)
{
    const double height = (double)sums.count / (double)width, lens = 2 / sqrt(3) / height;
    double total = 0, squares = 0, values = 0;
    for (size_t i = sums.count / 3; i < sums.count; i++) {
        const double right = ((double)(i % width) + 0.5 - (double)width / 2) * lens;
        const double up = (height / 2 - floor((double)i / (double)width) - 0.5) * lens;
        const double t = 0.42 / (sin(0.42) - up * cos(0.42));
        const double x = t * right, y = -0.95 + t * (cos(0.42) + up * sin(0.42));
        const double d = sqrt(pow(x + 0.4, 2) + pow(y + 0.3, 2) + pow(1.2, 2));
        for (size_t c = 0; c < 3; c++) {
            const double colour = 0.25 * (double)(c + 1);
            const double miss = mean(sums, i, c) / (colour * 5 * pow(0.7 / d, 2) * 1.2 / d) - 1;
            total += miss;
            squares += miss * miss;
            values++;
        }
    }
    printf("bias %.4f, scatter %.4f\n", total / values, sqrt(squares / values));
    return fabs(total / values) <= tolerance && sqrt(squares / values) <= 15 * tolerance;
}

int main(int argc, char **argv)
{
    const char *check = argc > 2 ? argv[1] : "";
    const bool pair = argc > 3 && (strcmp(check, "error") == 0 || strcmp(check, "agree") == 0);
    const Sums sums = argc > 2 ? sums_read(argv[2]) : (Sums){0};
    const Sums other = pair ? sums_read(argv[3]) : (Sums){0};
    double number[7] = {0};
    for (int i = 3; i < argc && i < 7; i++) number[i] = strtod(argv[i], NULL);

    int status = 2;
    if (pair && other.count != sums.count) fputs("the sizes differ\n", stderr);
    else if (argc == 7 && strcmp(check, "flat") == 0)
        status = !flat(sums, number[3], number[4], number[5], number[6]);
    else if (pair && argc == 4 && strcmp(check, "error") == 0) status = !error(sums, other);
    else if (pair && argc == 6 && strcmp(check, "agree") == 0 && number[4] >= 3)
        status = !agree(sums, other, (size_t)number[4], number[5]);
    else if (argc == 3 && strcmp(check, "streams") == 0) status = !streams(sums);
    else if (argc == 5 && strcmp(check, "lamp") == 0 && number[3] >= 1)
        status = !lamp(sums, (size_t)number[3], number[4]);
    else fputs(USAGE, stderr);
    free(sums.pixels);
    free(other.pixels);
    return status;
}
