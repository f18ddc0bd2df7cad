// Checks the push block that push_bytes.comp painted. Each field is named by its documented offset:
// f24=2.5 expects the float 2.5 at byte 24, and u36=7 the unsigned 7 at byte 36.
#include "picture.h"

#include <math.h>
#include <string.h>

enum { PUSH_BYTES = 128 };

static bool check(const Picture *picture, const char *field)
{
    char *rest = NULL;
    const unsigned long offset = strtoul(field + 1, &rest, 10);
    if (*rest != '=' || offset > PUSH_BYTES - 4 || picture->width < PUSH_BYTES) {
        fprintf(stderr, "cannot read %s from the picture\n", field);
        return false;
    }
    uint32_t bits = 0;
    for (uint32_t byte = 0; byte < 4; byte++)
        bits |= (uint32_t)*picture_at(picture, (uint32_t)offset + byte, 0) << 8 * byte;
    float real = 0;
    memcpy(&real, &bits, sizeof real);

    const double expected = strtod(rest + 1, NULL);
    const double found = field[0] == 'u' ? (double)bits : (double)real;
    // Zero gets some room because it may be a cosine; other values are matched to six digits.
    if (fabs(found - expected) <= (expected == 0 ? 1e-7 : 1e-6 * fabs(expected))) return true;
    fprintf(stderr, "offset %lu holds %.9g, not %.9g\n", offset, found, expected);
    return false;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: push_check FILE {f|u}OFFSET=VALUE...\n", stderr);
        return 2;
    }
    Picture picture = picture_read(argv[1]);
    int wrong = 0;
    for (int i = 2; i < argc; i++) wrong += !check(&picture, argv[i]);
    picture_free(&picture);
    return wrong ? 1 : 0;
}
