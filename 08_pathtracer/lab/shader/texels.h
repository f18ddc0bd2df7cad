// Turning a picture's texels into the bytes that a PNG holds.
#ifndef LAB_TEXELS_H
#define LAB_TEXELS_H

#include <stdint.h>

#include <vulkan/vulkan.h>

// Converts a picture of any format but r32ui to rgba8, in place. As in a blit, each channel is
// clamped from 0 to 1, a NaN becomes 0, and a channel that the format lacks is 0.
void texels_to_rgba8(VkFormat format, VkExtent2D size, uint8_t *texels);

#endif
