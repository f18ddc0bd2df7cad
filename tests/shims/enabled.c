// Writes to ./enabled whether the device is created with robustBufferAccess and robustImageAccess.
#include "shim.h"

#include <vulkan/vulkan.h>

VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkDevice *pDevice)
{
    const VkPhysicalDeviceFeatures *core = pCreateInfo->pEnabledFeatures;
    const VkPhysicalDeviceVulkan13Features *v13 = NULL;
    for (const VkBaseInStructure *link = pCreateInfo->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
            core = &((const VkPhysicalDeviceFeatures2 *)link)->features;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)
            v13 = (const VkPhysicalDeviceVulkan13Features *)link;
    }
    FILE *const file = fopen("enabled", "w");
    if (!file) abort();
    fprintf(file, "robustBufferAccess %u\nrobustImageAccess %u\n",
            core ? core->robustBufferAccess : 0, v13 ? v13->robustImageAccess : 0);
    fclose(file);
    return REAL(vkCreateDevice)(physicalDevice, pCreateInfo, pAllocator, pDevice);
}
