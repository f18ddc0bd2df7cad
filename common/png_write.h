// The PNG writer.
#ifndef PNG_WRITE_H
#define PNG_WRITE_H

#include <stdbool.h>
#include <stdint.h>

// Writes tightly packed RGBA8 rows, top row first, as an opaque RGB file, through output_write.
// On failure it prints one line with the path and the cause.
bool png_write(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);

#endif
