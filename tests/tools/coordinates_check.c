// Checks that a PNG is opaque, has the given size, and holds what coordinates.comp paints.
#include "picture.h"

#include <string.h>

static bool check(const Picture *picture, const char *expected_size)
{
    char size[32];
    snprintf(size, sizeof size, "%ux%u", picture->width, picture->height);
    if (strcmp(size, expected_size) != 0 || !picture->opaque) {
        fprintf(stderr, "the picture is %s%s\n", size, picture->opaque ? "" : ", with alpha");
        return false;
    }
    for (uint32_t y = 0; y < picture->height; y++) {
        for (uint32_t x = 0; x < picture->width; x++) {
            const uint8_t expected[3] = {(uint8_t)x, (uint8_t)y, (uint8_t)(128 + 3 * x + 5 * y)};
            const uint8_t *found = picture_at(picture, x, y);
            if (memcmp(found, expected, 3) == 0) continue;
            fprintf(stderr, "pixel %u %u is %d %d %d, not %d %d %d\n", x, y, found[0], found[1],
                    found[2], expected[0], expected[1], expected[2]);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: coordinates_check FILE WxH\n", stderr);
        return 2;
    }
    Picture picture = picture_read(argv[1]);
    const bool holds = check(&picture, argv[2]);
    picture_free(&picture);
    return holds ? 0 : 1;
}
