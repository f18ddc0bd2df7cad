// Checks the dumps of photo.comp, which are named for their bindings: 1.bin, 2.bin and 3.bin.
// Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include "texels.h"

static const char USAGE[] =
    "photo make WxH          writes the RGB bytes of a dim picture with hard edges\n"
    "photo check WxH RADIUS  checks both filters";

static void write_picture(Size size)
{
    uint64_t state = 1;
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            for (int c = 0; c < 3; c++)
                putchar((x / (9 + c) + y / 7) % 2 * 120 + (int)(50 * chance(&state)));
}

static int level_of(const uint8_t *pixel)
{
    return (54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2] + 128) / 256;
}

// With no histogram: a pixel of each level is compared with every other pixel.
static double equalising_error(Size size, const uint8_t *photo, const uint8_t *equalised)
{
    double error = 0;
    for (int level = 0; level < 256; level++) {
        double darker = 0, others = 0;
        for (size_t i = 0; i < cells(size); i++) {
            darker += level_of(photo + 4 * i) < level;
            others += level_of(photo + 4 * i) != level;
        }
        const double gain = others > 0 ? 255 * darker / others - level : 0;
        for (size_t i = 0; i < 4 * cells(size); i++)
            if (i % 4 < 3 && level_of(photo + i / 4 * 4) == level)
                error = worse(error, equalised[i] - fmin(fmax(photo[i] + gain, 0), 255));
    }
    return error;
}

static int clamped(int value, int count)
{
    if (value < 0) return 0;
    return value < count ? value : count - 1;
}

// Over the whole square at once, so it does not assume that the blur is separable.
static double blurring_error(Size size, int radius, const uint8_t *photo, const uint8_t *blurred)
{
    double light[256], error = 0;
    for (int i = 0; i < 256; i++)
        light[i] = i <= 10 ? i / 255.0 / 12.92 : pow((i / 255.0 + 0.055) / 1.055, 2.4);
    const double deviation = fmax(radius, 1) / 3;
    for (size_t i = 0; i < cells(size); i++) {
        const int x = (int)i % size.width, y = (int)i / size.width;
        double sums[3] = {0}, total = 0;
        for (int dy = -radius; dy <= radius; dy++)
            for (int dx = -radius; dx <= radius; dx++) {
                const double weight = exp(-(dx * dx + dy * dy) / (2 * deviation * deviation));
                const size_t near =
                    wrapped(size, clamped(x + dx, size.width), clamped(y + dy, size.height));
                for (size_t c = 0; c < 3; c++) sums[c] += weight * light[photo[4 * near + c]];
                total += weight;
            }
        for (size_t c = 0; c < 3; c++) {
            const double mean = sums[c] / total;
            const double srgb =
                mean < 0.0031308 ? 12.92 * mean : 1.055 * pow(mean, 1 / 2.4) - 0.055;
            error = worse(error, blurred[4 * i + c] - 255 * srgb);
        }
    }
    return error;
}

int main(int argc, char **argv)
{
    if (argc == 3 && !strcmp(argv[1], "make")) {
        write_picture(size_read(argv[2]));
        return fflush(stdout) != 0;
    }
    if (argc != 4 || strcmp(argv[1], "check") != 0) give_up("usage", USAGE);
    const Size size = size_read(argv[2]);
    const int radius = (int)strtol(argv[3], NULL, 10);
    uint8_t *const photo = file_read("1.bin", cells(size), 4);
    uint8_t *const equalised = file_read("2.bin", cells(size), 4);
    uint8_t *const blurred = file_read("3.bin", cells(size), 4);
    bool holds = within("equalising error", equalising_error(size, photo, equalised), 0, 0.501);
    holds &= within("blurring error", blurring_error(size, radius, photo, blurred), 0, 1);
    free(photo);
    free(equalised);
    free(blurred);
    return !holds;
}
