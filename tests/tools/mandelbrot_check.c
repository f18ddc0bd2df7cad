// Checks a picture from mandelbrot.comp against a loop in double precision: members are pure black
// and nothing else is.
#include "picture.h"

#include <complex.h>

typedef enum { OUTSIDE, MEMBER, UNSURE } Verdict;

// Near the edge, rounding decides. An orbit is judged only while z stays at most this sensitive to
// c: a float's rounding, so magnified, is still far too small to change its fate.
static const double SENSITIVITY_LIMIT = 1e5;

static Verdict judge(double complex c, int limit)
{
    double complex z = 0, dz = 0;
    for (int step = 0; step < limit; step++) {
        if (cabs(dz) > SENSITIVITY_LIMIT) return UNSURE;
        // The shader's escape radius is larger, which takes it a few more steps to reach.
        if (cabs(z) > 2) return step < limit - 16 ? OUTSIDE : UNSURE;
        dz = 2 * z * dz + 1;
        z = z * z + c;
    }
    return MEMBER;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: mandelbrot_check FILE CENTER_X CENTER_Y ZOOM ITERATIONS\n", stderr);
        return 2;
    }
    Picture picture = picture_read(argv[1]);
    const double center_x = strtod(argv[2], NULL), center_y = strtod(argv[3], NULL);
    const double pixel_size = 1 / (picture.height * strtod(argv[4], NULL));
    const int limit = (int)strtol(argv[5], NULL, 10);

    uint32_t counts[3] = {0}, wrong = 0;
    for (uint32_t y = 0; y < picture.height; y++) {
        for (uint32_t x = 0; x < picture.width; x++) {
            const double across = center_x + (x + 0.5 - picture.width / 2.0) * pixel_size;
            const double down = center_y + (y + 0.5 - picture.height / 2.0) * pixel_size;
            const Verdict verdict = judge(-0.7 + 2.5 * (across - (double complex)I * down), limit);
            const uint8_t *pixel = picture_at(&picture, x, y);
            const bool black = !(pixel[0] | pixel[1] | pixel[2]);
            counts[verdict]++;
            wrong += verdict != UNSURE && black != (verdict == MEMBER);
        }
    }
    const uint32_t pixels = picture.width * picture.height;
    picture_free(&picture);

    printf("%u pixels are wrong, of %u members and %u outside (%u too near the edge to judge)\n",
           wrong, counts[MEMBER], counts[OUTSIDE], counts[UNSURE]);
    const bool telling = counts[MEMBER] > pixels / 50 && counts[OUTSIDE] > pixels / 50 &&
                         counts[UNSURE] < pixels / 5;
    return wrong == 0 && telling ? 0 : 1;
}
