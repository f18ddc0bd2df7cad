// Specialization constants, which --constant sets.
#ifndef LAB_CONSTANTS_H
#define LAB_CONSTANTS_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../base/bounds.h"
#include "../base/options.h"
#include "spirv.h"

// What a pipeline is told of the constants. It points into `entries` and into the options.
VkSpecializationInfo constants_describe(const Options *options,
                                        VkSpecializationMapEntry entries[MAX_SPECIALIZED]);

// Copies a module with --constant's values in it, and sets a bit in `found` for each that it has.
bool spirv_specialize(const Options *options, const Spirv *spirv, Spirv *copy, uint64_t *found);

// Whether every --constant was found.
bool check_constants(const Options *options, uint64_t found);

#endif
