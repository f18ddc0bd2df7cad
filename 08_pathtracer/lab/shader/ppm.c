#define _XOPEN_SOURCE 700
#include "ppm.h"

#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <sys/stat.h>

#include "../base/bounds.h"
#include "header.h"

// A number in a PPM's header, after any white space and comments. 0 if there is none.
static uint32_t ppm_number(FILE *file)
{
    int c = fgetc(file);
    for (bool comment = false; c != EOF && (comment || c == '#' || isspace(c)); c = fgetc(file))
        comment = c == '#' || (comment && c != '\n' && c != '\r');
    uint32_t number = 0;
    for (; isdigit(c) && number < 1000000; c = fgetc(file))
        number = 10 * number + (uint32_t)(c - '0');
    ungetc(c, file);
    return c == '#' || isspace(c) ? number : 0;
}

// A binary PPM is "P6", its width, height and white, one blank, and then three bytes a pixel.
Ppm ppm_open(const char *path)
{
    struct stat about;
    FILE *const file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    Ppm ppm = {0};
    if (file && fgetc(file) == 'P' && fgetc(file) == '6') {
        ppm.size.width = ppm_number(file);
        ppm.size.height = ppm_number(file);
        ppm.white = ppm_number(file);
        int blank = fgetc(file);
        if (blank == '#')
            while (blank != EOF && blank != '\n') blank = fgetc(file);
        const int64_t spare =
            about.st_size - ftell(file) - 3 * (int64_t)ppm.size.width * ppm.size.height;
        if (blank == '\r' && spare > 0) fgetc(file); // the header's lines end in CRLF
        if (!ppm.size.width || !ppm.size.height || !ppm.white)
            ppm.problem = "its header is damaged";
        else if (ppm.white > 255)
            ppm.problem =
                "it has 16 bits a channel; convert it with `ffmpeg -i FILE -pix_fmt rgb24 "
                "picture.ppm`";
        else if (ppm.size.width > MAX_SIDE || ppm.size.height > MAX_SIDE)
            ppm.problem = "it is over 16384 pixels a side";
        else if (spare < 0) ppm.problem = "it is truncated";
        else if (spare > 2) ppm.problem = "it has more bytes than its header says";
        else ppm.file = file;
    }
    if (file && !ppm.file) fclose(file);
    return ppm;
}

bool ppm_read(Ppm ppm, VkExtent2D size, uint8_t *rgba)
{
    const size_t count = (size_t)size.width * size.height;
    uint8_t *const rgb = rgba + count; // at the end, from where the pixels spread to the front
    const bool whole = same_size(ppm.size, size) && fread(rgb, 3, count, ppm.file) == count;
    fclose(ppm.file);
    for (size_t i = 0; whole && i < count; i++) {
        for (size_t c = 0; c < 3; c++)
            rgba[4 * i + c] = (uint8_t)fmin((255.0 * rgb[3 * i + c]) / ppm.white + 0.5, 255);
        rgba[4 * i + 3] = 255;
    }
    return whole;
}
