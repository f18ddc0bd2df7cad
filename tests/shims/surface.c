// Plays window systems and drivers that behave unlike lavapipe under Xvfb.
//   States: srgb_only, no_transfer_dst, any_extent (Wayland), zero_extent (minimised on Windows),
//           flaky (every other acquire is out of date), device_lost, no_swapchain,
//           acquire_lost and present_lost (the surface is gone, but the device works).
//   Events: acquire_out_of_date, acquire_suboptimal, present_out_of_date, present_suboptimal.
#include "shim.h"

#include <vulkan/vulkan.h>

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice physicalDevice, VkSurfaceKHR surface,
                                              uint32_t *pSurfaceFormatCount,
                                              VkSurfaceFormatKHR *pSurfaceFormats)
{
    if (!state("srgb_only"))
        return REAL(vkGetPhysicalDeviceSurfaceFormatsKHR)(physicalDevice, surface,
                                                          pSurfaceFormatCount, pSurfaceFormats);
    VkSurfaceFormatKHR all[64];
    uint32_t count = 64, kept = 0;
    const VkResult result =
        REAL(vkGetPhysicalDeviceSurfaceFormatsKHR)(physicalDevice, surface, &count, all);
    if (result < 0) return result;
    for (uint32_t i = 0; i < count; i++) {
        if (all[i].format != VK_FORMAT_B8G8R8A8_SRGB && all[i].format != VK_FORMAT_R8G8B8A8_SRGB)
            continue;
        if (pSurfaceFormats && kept == *pSurfaceFormatCount) return VK_INCOMPLETE;
        if (pSurfaceFormats) pSurfaceFormats[kept] = all[i];
        kept++;
    }
    *pSurfaceFormatCount = kept;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physicalDevice,
                                                   VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR *pSurfaceCapabilities)
{
    VkSurfaceCapabilitiesKHR *offer = pSurfaceCapabilities;
    const VkResult result =
        REAL(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(physicalDevice, surface, offer);
    if (state("no_transfer_dst")) offer->supportedUsageFlags = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (state("any_extent")) {
        offer->currentExtent = (VkExtent2D){UINT32_MAX, UINT32_MAX};
        offer->minImageExtent = (VkExtent2D){1, 1};
        offer->maxImageExtent = (VkExtent2D){4096, 4096};
    }
    if (state("zero_extent")) {
        offer->currentExtent = offer->minImageExtent = offer->maxImageExtent = (VkExtent2D){0, 0};
        fputs("shim: the extent is zero\n", stderr);
    }
    return result;
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator, VkSwapchainKHR *pSwapchain)
{
    if (state("no_swapchain")) return VK_ERROR_INITIALIZATION_FAILED;
    return REAL(vkCreateSwapchainKHR)(device, pCreateInfo, pAllocator, pSwapchain);
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                               VkSemaphore semaphore, VkFence fence, uint32_t *pImageIndex)
{
    static uint32_t calls;
    if (state("device_lost")) return VK_ERROR_DEVICE_LOST;
    if (state("acquire_lost")) return VK_ERROR_SURFACE_LOST_KHR;
    if (event("acquire_out_of_date") || state("zero_extent") || (state("flaky") && ++calls % 2))
        return VK_ERROR_OUT_OF_DATE_KHR;
    const VkResult result =
        REAL(vkAcquireNextImageKHR)(device, swapchain, timeout, semaphore, fence, pImageIndex);
    return result == VK_SUCCESS && event("acquire_suboptimal") ? VK_SUBOPTIMAL_KHR : result;
}

// Even a present that fails as out of date waits on its semaphores, so the real one always runs.
VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *pPresentInfo)
{
    const VkResult result = REAL(vkQueuePresentKHR)(queue, pPresentInfo);
    if (state("present_lost")) return VK_ERROR_SURFACE_LOST_KHR;
    if (event("present_out_of_date")) return VK_ERROR_OUT_OF_DATE_KHR;
    return event("present_suboptimal") ? VK_SUBOPTIMAL_KHR : result;
}
