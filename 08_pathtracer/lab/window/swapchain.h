// The images that the window shows.
#ifndef LAB_SWAPCHAIN_H
#define LAB_SWAPCHAIN_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../base/bounds.h"
#include "../gpu/commands.h"
#include "../gpu/device.h"
#include "../gpu/resources.h"
#include "window.h"

// The images that the window system lends us, one at a time, to show in the window.
typedef struct {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    int window_pixels[2]; // the window's size when this was made
    bool stale;           // it must be made again
    uint32_t count, current;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore acquired[FRAMES_IN_FLIGHT];
    // Invariant present-semaphore: a present has no fence, so only acquiring the same image again
    // proves that its semaphore is free. Hence one per image, not one per frame.
    VkSemaphore ready[MAX_SWAPCHAIN_IMAGES];
} Swapchain;

// The GPU must be idle.
void swapchain_destroy(const Gpu *gpu, const Swapchain *swapchain);

// Handles events and borrows an image. If it returns false there is none: try again.
bool swapchain_acquire(const Gpu *gpu, const Window *window, uint32_t slot, Swapchain *swapchain);

// Ends a frame's commands with the blit, submits them, and hands the image back to be shown.
void swapchain_present(const Gpu *gpu, Commands *commands, uint32_t slot, const Resource *target,
                       Swapchain *swapchain);

#endif
