// Reads a PNG with libpng: a decoder that shares nothing with the project's encoder.
#ifndef PICTURE_H
#define PICTURE_H

#include <png.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint32_t width, height;
    uint8_t *rgb; // three bytes a pixel, top row first
    bool opaque;  // the file has no alpha channel
} Picture;

// Ends the program with status 2 if the file is not a whole, valid PNG.
static inline Picture picture_read(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    Picture picture = {0};
    if (png_image_begin_read_from_file(&image, path)) {
        picture.width = image.width;
        picture.height = image.height;
        picture.opaque = !(image.format & PNG_FORMAT_FLAG_ALPHA);
        picture.rgb = calloc((size_t)image.width * image.height, 3);
        image.format = PNG_FORMAT_RGB;
        if (picture.rgb && png_image_finish_read(&image, NULL, picture.rgb, 0, NULL) &&
            !image.warning_or_error)
            return picture;
    }
    fprintf(stderr, "%s: %s\n", path, image.message);
    _Exit(2);
}

static inline void picture_free(Picture *picture)
{
    free(picture->rgb);
    picture->rgb = NULL;
}

// The red, green and blue bytes of a pixel; y counts from the top.
static inline const uint8_t *picture_at(const Picture *picture, uint32_t x, uint32_t y)
{
    return picture->rgb + 3 * ((size_t)y * picture->width + x);
}

#endif
