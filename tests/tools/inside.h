// For tests that call the lab's functions directly, with a device that exists only on paper.
#ifndef INSIDE_H
#define INSIDE_H

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "../../08_pathtracer/lab/shader/compile.h"
#include "../../08_pathtracer/lab/shader/constants.h"
#include "../../08_pathtracer/lab/shader/fit.h"
#include "../../08_pathtracer/lab/shader/includes.h"
#include "../../08_pathtracer/lab/shader/load.h"
#include "../../08_pathtracer/lab/shader/parse.h"
#include "../../common/check.h"

#include "random.h"

enum { BUFFER_LIMIT = 1 << 27, SHARED_LIMIT = 16384, GROUP_LIMIT = 128, GROUP_Z_LIMIT = 64 };

// About the least that Vulkan 1.3 allows, with no optional feature.
static inline Profile paper_gpu(void)
{
    Profile gpu = {.subgroup = {.size = 32, .operations = VK_SUBGROUP_FEATURE_BASIC_BIT}};
    gpu.about.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    gpu.about.limits = (VkPhysicalDeviceLimits){
        .maxStorageBufferRange = BUFFER_LIMIT,
        .maxPerStageDescriptorStorageBuffers = MAX_BINDINGS,
        .maxImageDimension2D = 4096,
        .maxComputeSharedMemorySize = SHARED_LIMIT,
        .maxComputeWorkGroupInvocations = GROUP_LIMIT,
        .maxComputeWorkGroupSize = {GROUP_LIMIT, GROUP_LIMIT, GROUP_Z_LIMIT},
    };
    return gpu;
}

static inline void file_put(const char *path, const void *bytes, size_t size)
{
    remove(path); // some file systems flush a file that is written over
    FILE *const file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        FAIL(EXIT_BAD_INPUT, "cannot write %s", path);
}

#define RANDOM_OF(state, array) ((array)[random_below(state, LENGTH(array))])

// Sends the lab's messages to a file, from which messages_take returns those since its last call.
static inline void messages_capture(void)
{
    if (!freopen("messages", "w+", stderr)) _Exit(EXIT_BAD_INPUT);
}

static inline const char *messages_take(void)
{
    static char text[4096];
    const size_t size = (size_t)ftell(stderr);
    rewind(stderr);
    text[fread(text, 1, size < sizeof text ? size : sizeof text - 1, stderr)] = 0;
    rewind(stderr);
    return text;
}

#endif
