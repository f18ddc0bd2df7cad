// Plays a device that has less than this one.
//   States: least (only what Vulkan 1.3 guarantees), no_timestamps, lost,
//           no_memory (every allocation fails), one_allocation (all but the first do),
//           no_objects (buffers and images cannot even be created),
//           narrow (it reports subgroups of 32, cannot pin them, and runs lavapipe's own),
//           buffer_atomics (its atomics on floats and on 64 bits work in buffers alone),
//           discrete (it calls itself a GPU, so the host takes none of its care with a CPU),
//           integrated (it calls itself a laptop's GPU).
#include "shim.h"

#include <vulkan/vulkan.h>

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice,
                                   VkPhysicalDeviceProperties *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties)(physicalDevice, pProperties);
    if (state("discrete")) pProperties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (state("integrated")) pProperties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (!state("least")) return;
    VkPhysicalDeviceLimits *const limits = &pProperties->limits;
    limits->maxComputeWorkGroupInvocations = 128;
    limits->maxComputeWorkGroupSize[0] = limits->maxComputeWorkGroupSize[1] = 128;
    limits->maxComputeWorkGroupSize[2] = 64;
    for (int axis = 0; axis < 3; axis++) limits->maxComputeWorkGroupCount[axis] = 65535;
    limits->maxComputeSharedMemorySize = 16384;
    limits->maxStorageBufferRange = 128 << 20;
    limits->maxPerStageDescriptorStorageBuffers = 4;
    limits->maxPerStageDescriptorStorageImages = 4;
    limits->maxPerStageDescriptorUniformBuffers = 12;
    limits->maxPerStageDescriptorSamplers = limits->maxPerStageDescriptorSampledImages = 16;
    limits->maxUniformBufferRange = 16384;
    limits->maxImageDimension2D = 4096;
    strcpy(pProperties->deviceName, "the \"least\" \\ device");
}

static void atomics_keep_to_buffers(const VkPhysicalDeviceFeatures2 *features)
{
    for (VkBaseOutStructure *link = features->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            ((VkPhysicalDeviceVulkan12Features *)link)->shaderSharedInt64Atomics = VK_FALSE;
        if (link->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)
            continue;
        VkPhysicalDeviceShaderAtomicFloatFeaturesEXT *const floats = (void *)link;
        floats->shaderSharedFloat32AtomicAdd = floats->shaderImageFloat32AtomicAdd = VK_FALSE;
        floats->shaderImageFloat32Atomics = floats->sparseImageFloat32Atomics = VK_FALSE;
        floats->sparseImageFloat32AtomicAdd = VK_FALSE;
    }
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physicalDevice,
                                  VkPhysicalDeviceFeatures2 *pFeatures)
{
    REAL(vkGetPhysicalDeviceFeatures2)(physicalDevice, pFeatures);
    if (state("buffer_atomics")) atomics_keep_to_buffers(pFeatures);
    if (!state("least")) return;
    pFeatures->features.shaderFloat64 = pFeatures->features.shaderInt64 = VK_FALSE;
    for (VkBaseOutStructure *link = pFeatures->pNext; link; link = link->pNext) {
        if (link->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) continue;
        VkPhysicalDeviceVulkan12Features *const v12 = (VkPhysicalDeviceVulkan12Features *)link;
        v12->shaderBufferInt64Atomics = v12->shaderSharedInt64Atomics = VK_FALSE;
    }
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physicalDevice,
                                    VkPhysicalDeviceProperties2 *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties2)(physicalDevice, pProperties);
    for (VkBaseOutStructure *link = pProperties->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
            VkPhysicalDeviceSubgroupProperties *const subgroup = (void *)link;
            if (state("least")) subgroup->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
            if (state("narrow")) subgroup->subgroupSize = 32;
        }
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
            VkPhysicalDeviceSubgroupSizeControlProperties *const sizes = (void *)link;
            if (state("narrow")) sizes->requiredSubgroupSizeStages = 0;
        }
    }
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice physicalDevice, VkFormat format,
                                         VkFormatProperties *pFormatProperties)
{
    REAL(vkGetPhysicalDeviceFormatProperties)(physicalDevice, format, pFormatProperties);
    const VkFormatFeatureFlags linear = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if (state("least") &&
        (format == VK_FORMAT_R32_SFLOAT || format == VK_FORMAT_R32G32B32A32_SFLOAT))
        pFormatProperties->optimalTilingFeatures &= ~linear;
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physicalDevice,
                                              const char *pLayerName, uint32_t *pPropertyCount,
                                              VkExtensionProperties *pProperties)
{
    __typeof__(&vkEnumerateDeviceExtensionProperties) const real =
        REAL(vkEnumerateDeviceExtensionProperties);
    const VkResult result = real(physicalDevice, pLayerName, pPropertyCount, pProperties);
    if (!pProperties || !state("least")) return result;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *pPropertyCount; i++) {
        const char *const name = pProperties[i].extensionName;
        if (!strstr(name, "_atomic_float") && !strstr(name, "_cooperative_matrix"))
            pProperties[kept++] = pProperties[i];
    }
    *pPropertyCount = kept;
    return result;
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physicalDevice,
                                              uint32_t *pQueueFamilyPropertyCount,
                                              VkQueueFamilyProperties *pQueueFamilyProperties)
{
    __typeof__(&vkGetPhysicalDeviceQueueFamilyProperties) const real =
        REAL(vkGetPhysicalDeviceQueueFamilyProperties);
    real(physicalDevice, pQueueFamilyPropertyCount, pQueueFamilyProperties);
    if (!pQueueFamilyProperties || !state("no_timestamps")) return;
    for (uint32_t i = 0; i < *pQueueFamilyPropertyCount; i++)
        pQueueFamilyProperties[i].timestampValidBits = 0;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    static uint32_t asked;
    asked = state("one_allocation") ? asked + 1 : 0;
    if (state("no_memory") || asked > 1) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return REAL(vkAllocateMemory)(device, pAllocateInfo, pAllocator, pMemory);
}

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkBuffer *pBuffer)
{
    if (state("no_objects")) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return REAL(vkCreateBuffer)(device, pCreateInfo, pAllocator, pBuffer);
}

VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *pCreateInfo,
                       const VkAllocationCallbacks *pAllocator, VkImage *pImage)
{
    if (state("no_objects")) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return REAL(vkCreateImage)(device, pCreateInfo, pAllocator, pImage);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
                         VkBool32 waitAll, uint64_t timeout)
{
    const VkResult result = REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
    return state("lost") ? VK_ERROR_DEVICE_LOST : result;
}
