#include "extensions.h"

#include <stddef.h>
#include <string.h>

#include "../../../common/check.h"

// Asks a device, or the instance if there is none.
bool has_extension(VkPhysicalDevice device, const char *name)
{
    VkExtensionProperties list[512];
    uint32_t count = LENGTH(list);
    if (device) VK_CHECK(vkEnumerateDeviceExtensionProperties(device, NULL, &count, list));
    else VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(list[i].extensionName, name) == 0) return true;
    return false;
}

static void features_link(Features *features)
{
    features->v10.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    features->v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    features->v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    features->v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    features->v10.pNext = &features->v11;
    features->v11.pNext = &features->v12;
    features->v12.pNext = &features->v13;
}

void features_enable(VkPhysicalDevice physical, Features *enabled)
{
    Features offered = {0};
    features_link(&offered);
    features_link(enabled);
    vkGetPhysicalDeviceFeatures2(physical, &offered.v10);
    for (uint32_t i = 0; i < CAPABILITY_COUNT; i++) {
        const size_t flag = CAPABILITIES[i].flag;
        if (flag) memcpy((char *)enabled + flag, (char *)&offered + flag, sizeof(VkBool32));
    }
}

uint32_t extensions_enable(VkPhysicalDevice physical, Features *enabled, const char **names)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < CAPABILITY_COUNT; i++) {
        const Capability *const row = &CAPABILITIES[i];
        if (!row->extension.name || !has_extension(physical, row->extension.name)) continue;
        names[count++] = row->extension.name;
        enabled->extensions[i].sType = row->extension.type;
        vkGetPhysicalDeviceFeatures2(physical,
                                     &(VkPhysicalDeviceFeatures2){
                                         .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                         .pNext = &enabled->extensions[i],
                                     });
        for (uint32_t f = row->extension.flag_count; f < LENGTH(enabled->extensions[i].flags); f++)
            enabled->extensions[i].flags[f] = VK_FALSE;
        enabled->extensions[i].pNext = enabled->v13.pNext;
        enabled->v13.pNext = &enabled->extensions[i];
    }
    return count;
}

Subgroup subgroup_query(VkPhysicalDevice physical, const Features *enabled)
{
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
    };
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES,
        .pNext = &subgroup,
    };
    VkPhysicalDeviceProperties2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &sizes,
    };
    vkGetPhysicalDeviceProperties2(physical, &query);
    const bool varies = sizes.minSubgroupSize < sizes.maxSubgroupSize;
    const bool can_pin = enabled->v13.subgroupSizeControl &&
                         sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
    return (Subgroup){subgroup.subgroupSize, subgroup.supportedOperations, varies && can_pin};
}

// A subgroup can multiply small cooperative matrices in one step, but only of the types and shapes
// that the device lists. This finds an M x N x K for halves summed in float, 16x16x16 if it can.
void matrix_shape_find(VkInstance instance, VkPhysicalDevice physical, uint32_t shape[3])
{
    memset(shape, 0, 3 * sizeof *shape);
#ifdef VK_KHR_cooperative_matrix
    if (!has_extension(physical, VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME)) return;
    VkCooperativeMatrixPropertiesKHR list[128];
    uint32_t count = LENGTH(list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = (VkCooperativeMatrixPropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
    VK_CHECK(LOOK_UP(instance, vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)(
        physical, &count, list));
    for (const VkCooperativeMatrixPropertiesKHR *at = list; at < list + count; at++) {
        const VkComponentTypeKHR half = VK_COMPONENT_TYPE_FLOAT16_KHR,
                                 single = VK_COMPONENT_TYPE_FLOAT32_KHR;
        if (at->AType != half || at->BType != half || at->scope != VK_SCOPE_SUBGROUP_KHR) continue;
        if (at->CType != single || at->ResultType != single) continue;
        if (!*shape || (at->MSize == 16 && at->NSize == 16 && at->KSize == 16))
            memcpy(shape, (uint32_t[]){at->MSize, at->NSize, at->KSize}, 3 * sizeof *shape);
    }
#else
    (void)instance, (void)physical;
#endif
}
