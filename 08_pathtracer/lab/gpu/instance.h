// The connection to Vulkan, and the validation layer.
#ifndef LAB_INSTANCE_H
#define LAB_INSTANCE_H

#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../base/options.h"
#include "debugging.h"

typedef struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice devices[32];
    uint32_t device_count, errors; // errors: how many the validation layer has reported
    Debugged debugged;
} Instance;

// Enables the `count` extensions that a window needs. It ends the run if there is no driver. The
// layer keeps a pointer to the Instance, which must not move.
void instance_create(const Options *options, const char *const *needed, uint32_t count,
                     Instance *instance);

void instance_destroy(const Instance *instance);

#endif
