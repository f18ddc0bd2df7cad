// Reading a binary PPM picture.
#ifndef LAB_PPM_H
#define LAB_PPM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <vulkan/vulkan.h>

typedef struct {
    FILE *file; // at the first pixel; NULL if the file is no binary PPM, or has a problem
    VkExtent2D size;
    uint32_t white; // the value that stands for full brightness
    const char *problem;
} Ppm;

// Reads the header of what may be a PPM. The caller closes the file, or has ppm_read do so.
Ppm ppm_open(const char *path);

// Fills an rgba8 image, and closes the file.
bool ppm_read(Ppm ppm, VkExtent2D size, uint8_t *rgba);

#endif
