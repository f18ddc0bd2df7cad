// Writes ./probe as a stage ends: its driver, its device's UUID, and the bytes that it allocated
// through Vulkan: in all, and those that are local to the device. The benchmark reports these.
#include "shim.h"

#include <vulkan/vulkan.h>

static VkPhysicalDeviceVulkan11Properties identity = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
};
static VkPhysicalDeviceVulkan12Properties driver = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
    .pNext = &identity,
};
static unsigned long long allocated, local;
static VkPhysicalDeviceMemoryProperties memory;

VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkDevice *pDevice)
{
    VkPhysicalDeviceProperties2 about = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &driver,
    };
    REAL(vkGetPhysicalDeviceProperties2)(physicalDevice, &about);
    REAL(vkGetPhysicalDeviceMemoryProperties)(physicalDevice, &memory);
    return REAL(vkCreateDevice)(physicalDevice, pCreateInfo, pAllocator, pDevice);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    const VkResult result = REAL(vkAllocateMemory)(device, pAllocateInfo, pAllocator, pMemory);
    if (result != VK_SUCCESS) return result;
    const VkFlags flags = memory.memoryTypes[pAllocateInfo->memoryTypeIndex].propertyFlags;
    allocated += pAllocateInfo->allocationSize;
    if (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) local += pAllocateInfo->allocationSize;
    return result;
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *pAllocator)
{
    REAL(vkDestroyDevice)(device, pAllocator);
    FILE *const file = fopen("probe", "w");
    if (!file) abort();
    fprintf(file, "driver %s %s\nbytes %llu\nlocal %llu\nuuid ", driver.driverName,
            driver.driverInfo, allocated, local);
    for (size_t i = 0; i < VK_UUID_SIZE; i++) fprintf(file, "%02x", identity.deviceUUID[i]);
    fputc('\n', file);
    fclose(file);
}
