// Enabling a device's optional features and extensions.
#ifndef LAB_EXTENSIONS_H
#define LAB_EXTENSIONS_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../shader/profile.h"

// The loader does not export an extension's functions: they are looked up by name.
#define LOOK_UP(instance, name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

// Whether a device has an extension. With no device, it asks about the instance.
bool has_extension(VkPhysicalDevice device, const char *name);

// Turns on each flag of CAPABILITIES that the device has.
void features_enable(VkPhysicalDevice physical, Features *enabled);

// An extension must be asked for by name, and its features then enabled like any others. This adds
// those that the device has to the names and to the chain, and returns how many they are.
uint32_t extensions_enable(VkPhysicalDevice physical, Features *enabled, const char **names);

// The size of the device's subgroups, and what they can do.
Subgroup subgroup_query(VkPhysicalDevice physical, const Features *enabled);

// The shape of cooperative matrix that shaders should use. It is 0 if there is none.
void matrix_shape_find(VkInstance instance, VkPhysicalDevice physical, uint32_t shape[3]);

#endif
