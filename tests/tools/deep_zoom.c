// Checks a picture of deep_zoom.comp against the plain Mandelbrot loop in double precision.
//   deep_zoom counts|members FILE X Y ZOOM LIMIT
// `counts` reads a picture made with -D COUNTS=1, `members` looks only at which pixels are black.
#include "picture.h"

#include <string.h>

// 0 for a member.
static uint32_t escape_count(double placeX, double placeY, uint32_t limit)
{
    const double cx = 2.5 * placeX - 0.7, cy = -2.5 * placeY;
    double x = 0, y = 0;
    for (uint32_t steps = 1; steps <= limit; steps++) {
        const double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        if (x * x + y * y > 64 * 64) return steps;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 7) {
        fputs("usage: deep_zoom counts|members FILE X Y ZOOM LIMIT\n", stderr);
        return 2;
    }
    const bool counts = strcmp(argv[1], "counts") == 0;
    Picture picture = picture_read(argv[2]);
    const double centreX = strtod(argv[3], NULL), centreY = strtod(argv[4], NULL);
    const double pixel = 1 / (picture.height * strtod(argv[5], NULL)), nudge = pixel / 50;
    const uint32_t limit = (uint32_t)strtoul(argv[6], NULL, 10);

    // At the set's edge the count is chaotic, in doubles too. A pixel is judged if its count is the
    // same a fiftieth of a pixel away on every side.
    uint32_t judged = 0, wrong = 0, changes = 0, previous = 0;
    for (uint32_t row = 0; row < picture.height; row++) {
        for (uint32_t column = 0; column < picture.width; column++) {
            const double x = centreX + (column + 0.5 - picture.width / 2.0) * pixel;
            const double y = centreY + (row + 0.5 - picture.height / 2.0) * pixel;
            const uint32_t count = escape_count(x, y, limit);
            if (escape_count(x - nudge, y, limit) != count ||
                escape_count(x + nudge, y, limit) != count ||
                escape_count(x, y - nudge, limit) != count ||
                escape_count(x, y + nudge, limit) != count)
                continue;
            const uint8_t *rgb = picture_at(&picture, column, row);
            const uint32_t shown = 65536U * rgb[0] + 256U * rgb[1] + rgb[2];
            const uint32_t expected = counts ? count : count != 0;
            wrong += (counts ? shown : shown != 0) != expected;
            changes += judged > 0 && expected != previous;
            previous = expected;
            judged++;
        }
    }
    const uint32_t pixels = picture.width * picture.height;
    printf("%u of %u pixels judged, %u wrong, %u changes of value\n", judged, pixels, wrong,
           changes);
    picture_free(&picture);
    // A flat or wholly chaotic view would prove nothing.
    return 2 * judged >= pixels && changes >= 20 && 500 * wrong <= judged ? 0 : 1;
}
