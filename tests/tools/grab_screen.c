// Saves a rectangle of an Xvfb screen as a PNG. With -fbdir, Xvfb keeps its screen in an XWD file.
#include "picture.h"

#include <string.h>

// The header's big-endian words, by index. The pixels follow the header and a colour table.
enum { HEADER_BYTES = 0, WIDTH = 4, HEIGHT = 5, BIG_ENDIAN_PIXELS = 7, BITS_PER_PIXEL = 11 };
enum { BYTES_PER_LINE = 12, COLOUR_COUNT = 19, HEADER_WORDS = 25, BYTES_PER_COLOUR = 12 };

static void require(bool holds, const char *complaint)
{
    if (holds) return;
    fprintf(stderr, "grab_screen: %s\n", complaint);
    _Exit(2);
}

int main(int argc, char **argv)
{
    require(argc == 7, "usage: grab_screen SCREEN X Y WIDTH HEIGHT FILE");
    const long left = strtol(argv[2], NULL, 10), top = strtol(argv[3], NULL, 10);
    const long width = strtol(argv[4], NULL, 10), height = strtol(argv[5], NULL, 10);

    FILE *screen = fopen(argv[1], "rb");
    require(screen, "cannot open the screen");
    long header[HEADER_WORDS];
    for (int i = 0; i < HEADER_WORDS; i++) {
        uint8_t word[4];
        require(fread(word, 4, 1, screen) == 1, "the header is cut short");
        header[i] = (long)word[0] << 24 | word[1] << 16 | word[2] << 8 | word[3];
    }
    require(header[BITS_PER_PIXEL] == 32, "the screen does not have 32 bits a pixel");
    require(left >= 0 && top >= 0 && width > 0 && height > 0 && left + width <= header[WIDTH] &&
                top + height <= header[HEIGHT],
            "the rectangle is not on the screen");

    const long start = header[HEADER_BYTES] + BYTES_PER_COLOUR * header[COLOUR_COUNT];
    uint8_t *pixels = malloc((size_t)(4 * width * height));
    require(pixels, "out of memory");
    for (long y = 0; y < height; y++)
        require(!fseek(screen, start + (top + y) * header[BYTES_PER_LINE] + 4 * left, SEEK_SET) &&
                    fread(pixels + 4 * width * y, (size_t)(4 * width), 1, screen) == 1,
                "the screen is cut short");
    fclose(screen);

    // Drops each pixel's unused byte, in place.
    const bool big_endian = header[BIG_ENDIAN_PIXELS];
    for (long i = 0; i < width * height; i++)
        memmove(pixels + 3 * i, pixels + 4 * i + big_endian, 3);
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (uint32_t)width,
        .height = (uint32_t)height,
        .format = big_endian ? PNG_FORMAT_RGB : PNG_FORMAT_BGR,
    };
    require(png_image_write_to_file(&image, argv[6], 0, pixels, 0, NULL), "cannot write the PNG");
    free(pixels);
    return 0;
}
