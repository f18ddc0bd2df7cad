// Probes and compares PNG files. Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include "picture.h"

#include <math.h>
#include <string.h>

static const char USAGE[] =
    "picture size FILE                        prints WxH\n"
    "picture pixel FILE X Y [R G B [TOL]]     prints R G B; checks them if given\n"
    "picture mean FILE                        prints the mean R G B\n"
    "picture colours FILE                     prints how many different colours it has\n"
    "picture raw FILE                         writes its RGB bytes, top row first\n"
    "picture flat FILE [R G B [TOL]]          checks that every pixel has one (or that) colour\n"
    "picture varied FILE [COLOURS]            checks that it has at least COLOURS (16) colours\n"
    "picture compare A B [TOL [SHARE]]        checks that at most SHARE (0) of the pixels\n"
    "                                         differ by more than TOL (0) in a channel\n"
    "picture differ A B [TOL [SHARE]]         checks that more than SHARE (0) of them do\n";

typedef struct {
    int count;
    char **words;
} Arguments;

static _Noreturn void usage(void)
{
    fputs(USAGE, stderr);
    _Exit(2);
}

// A fallback of NAN makes the argument required.
static double number(Arguments arguments, int index, double fallback)
{
    double value = fallback;
    if (index < arguments.count) {
        char *end = NULL;
        value = strtod(arguments.words[index], &end);
        if (*end || end == arguments.words[index]) usage();
    }
    if (!isfinite(value) || value < 0) usage();
    return value;
}

static size_t pixel_count(const Picture *picture)
{
    return (size_t)picture->width * picture->height;
}

static bool has_colour(const uint8_t *pixel, const double colour[3], double tolerance)
{
    for (int c = 0; c < 3; c++)
        if (fabs(pixel[c] - colour[c]) > tolerance) return false;
    return true;
}

// Checks the pixels first..end-1 against the arguments R G B [TOL], or against the first of them.
static bool check_colour(const Picture *picture, size_t first, size_t end, Arguments arguments)
{
    double colour[3];
    for (int c = 0; c < 3; c++)
        colour[c] =
            arguments.count ? number(arguments, c, NAN) : picture->rgb[3 * first + (size_t)c];
    const double tolerance = number(arguments, 3, 0);
    for (size_t i = first; i < end; i++) {
        const uint8_t *pixel = picture->rgb + 3 * i;
        if (has_colour(pixel, colour, tolerance)) continue;
        fprintf(stderr, "pixel %zu %zu is %d %d %d, not %g %g %g\n", i % picture->width,
                i / picture->width, pixel[0], pixel[1], pixel[2], colour[0], colour[1], colour[2]);
        return false;
    }
    return true;
}

static bool probe_pixel(const Picture *picture, Arguments arguments)
{
    const double x = number(arguments, 0, NAN), y = number(arguments, 1, NAN);
    if (x >= picture->width || y >= picture->height) usage();
    const uint8_t *pixel = picture_at(picture, (uint32_t)x, (uint32_t)y);
    printf("%d %d %d\n", pixel[0], pixel[1], pixel[2]);
    const size_t index = (size_t)(pixel - picture->rgb) / 3;
    return check_colour(picture, index, index + 1,
                        (Arguments){arguments.count - 2, arguments.words + 2});
}

static void print_mean(const Picture *picture)
{
    double sum[3] = {0};
    for (size_t i = 0; i < 3 * pixel_count(picture); i++) sum[i % 3] += picture->rgb[i];
    const double count = (double)pixel_count(picture);
    printf("%.3f %.3f %.3f\n", sum[0] / count, sum[1] / count, sum[2] / count);
}

static uint32_t count_colours(const Picture *picture)
{
    static bool seen[1 << 24];
    uint32_t count = 0;
    for (size_t i = 0; i < pixel_count(picture); i++) {
        const uint8_t *pixel = picture->rgb + 3 * i;
        bool *entry = &seen[pixel[0] << 16 | pixel[1] << 8 | pixel[2]];
        count += !*entry;
        *entry = true;
    }
    return count;
}

static bool check_varied(const Picture *picture, Arguments arguments)
{
    const uint32_t count = count_colours(picture);
    const bool varied = count >= number(arguments, 0, 16);
    if (!varied) fprintf(stderr, "the picture has only %u colours\n", count);
    return varied;
}

static bool compare(const Picture *a, Arguments arguments, bool expect_same)
{
    if (arguments.count < 1) usage();
    const double tolerance = number(arguments, 1, 0), share = number(arguments, 2, 0);
    Picture b = picture_read(arguments.words[0]);
    if (a->width != b.width || a->height != b.height) {
        fprintf(stderr, "the sizes differ: %ux%u and %ux%u\n", a->width, a->height, b.width,
                b.height);
        picture_free(&b);
        return false;
    }
    size_t differing = 0;
    int largest = 0;
    for (size_t i = 0; i < pixel_count(a); i++) {
        int difference = 0;
        for (size_t byte = 3 * i; byte < 3 * i + 3; byte++)
            if (abs(a->rgb[byte] - b.rgb[byte]) > difference)
                difference = abs(a->rgb[byte] - b.rgb[byte]);
        differing += difference > tolerance;
        if (difference > largest) largest = difference;
    }
    picture_free(&b);
    const bool holds = ((double)differing <= share * (double)pixel_count(a)) == expect_same;
    fprintf(holds ? stdout : stderr,
            "%zu of %zu pixels differ by more than %g levels, the worst by %d of 255\n", differing,
            pixel_count(a), tolerance, largest);
    return holds;
}

int main(int argc, char **argv)
{
    if (argc < 3) usage();
    const char *command = argv[1];
    const Arguments rest = {argc - 3, argv + 3};
    Picture picture = picture_read(argv[2]);
    const size_t pixels = pixel_count(&picture);
    bool holds = true;
    if (!strcmp(command, "size")) printf("%ux%u\n", picture.width, picture.height);
    else if (!strcmp(command, "pixel")) holds = probe_pixel(&picture, rest);
    else if (!strcmp(command, "mean")) print_mean(&picture);
    else if (!strcmp(command, "colours")) printf("%u\n", count_colours(&picture));
    else if (!strcmp(command, "raw")) holds = fwrite(picture.rgb, 3, pixels, stdout) == pixels;
    else if (!strcmp(command, "flat")) holds = check_colour(&picture, 0, pixels, rest);
    else if (!strcmp(command, "varied")) holds = check_varied(&picture, rest);
    else if (!strcmp(command, "compare")) holds = compare(&picture, rest, true);
    else if (!strcmp(command, "differ")) holds = compare(&picture, rest, false);
    else usage();
    picture_free(&picture);
    return holds ? 0 : 1;
}
