#include "swapchain.h"

#include <math.h>
#include <string.h>

#include "../../../common/check.h"
#include "../gpu/barriers.h"
#include "../shader/header.h"
#include "failure.h"

// Invariant unorm-surface: the target already holds display-encoded colour, and a blit to an _SRGB
// format would encode it again.
static VkSurfaceFormatKHR surface_format(const Gpu *gpu, VkSurfaceKHR surface)
{
    static const VkFormat wanted[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                      VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                      VK_FORMAT_A2R10G10B10_UNORM_PACK32};
    VkSurfaceFormatKHR offered[256];
    uint32_t count = LENGTH(offered);
    WINDOW_CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, surface, &count, offered));
    for (uint32_t w = 0; w < LENGTH(wanted); w++)
        for (uint32_t i = 0; i < count; i++)
            if (offered[i].format == wanted[w] &&
                offered[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return offered[i];
    WINDOW_FAIL(
        "the window offers no UNORM format, and an sRGB one would show wrong "
        "colours: " TRY_HEADLESS);
}

void swapchain_destroy(const Gpu *gpu, const Swapchain *swapchain)
{
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroySemaphore(gpu->device, swapchain->acquired[i], NULL);
    for (uint32_t i = 0; i < swapchain->count; i++)
        vkDestroySemaphore(gpu->device, swapchain->ready[i], NULL);
    if (swapchain->handle) vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
}

// Replaces the swapchain, unless the surface has no area.
static bool swapchain_create(const Gpu *gpu, VkSurfaceKHR surface, const int pixels[2],
                             Swapchain *swapchain)
{
    gpu_idle(gpu);
    const VkSurfaceFormatKHR format = surface_format(gpu, surface);
    VkSurfaceCapabilitiesKHR can;
    WINDOW_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, surface, &can));
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        WINDOW_FAIL("the window cannot be blitted to (no TRANSFER_DST): " TRY_HEADLESS);
    VkExtent2D size = can.currentExtent;
    if (size.width == UINT32_MAX) { // Wayland leaves the size to us
        const VkExtent2D least = can.minImageExtent, most = can.maxImageExtent;
        size.width = (uint32_t)fmin(fmax(pixels[0], least.width), most.width);
        size.height = (uint32_t)fmin(fmax(pixels[1], least.height), most.height);
    }
    if (size.width == 0 || size.height == 0) return false;
    Swapchain next = {.extent = size, .window_pixels = {pixels[0], pixels[1]}};
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = can.minImageCount + (can.minImageCount != can.maxImageCount),
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        // The lowest bit on offer, which is OPAQUE wherever that is.
        .compositeAlpha = can.supportedCompositeAlpha & (0 - can.supportedCompositeAlpha),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR, // in step with the display, and always offered
        .oldSwapchain = swapchain->handle,
    };
    const VkResult result = vkCreateSwapchainKHR(gpu->device, &info, NULL, &next.handle);
    if (result != VK_SUCCESS)
        WINDOW_FAIL("cannot make a swapchain: %s; " TRY_HEADLESS, result_text(result));
    next.count = LENGTH(next.images);
    WINDOW_CHECK(vkGetSwapchainImagesKHR(gpu->device, next.handle, &next.count, next.images));
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        WINDOW_CHECK(vkCreateSemaphore(gpu->device, &semaphore, NULL, &next.acquired[i]));
    for (uint32_t i = 0; i < next.count; i++)
        WINDOW_CHECK(vkCreateSemaphore(gpu->device, &semaphore, NULL, &next.ready[i]));
    swapchain_destroy(gpu, swapchain);
    *swapchain = next;
    return true;
}

bool swapchain_acquire(const Gpu *gpu, const Window *window, uint32_t slot, Swapchain *swapchain)
{
    glfwPollEvents();
    int pixels[2];
    glfwGetFramebufferSize(window->handle, &pixels[0], &pixels[1]);
    const bool hidden =
        glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED) || !pixels[0] || !pixels[1];
    const bool stale =
        swapchain->stale || memcmp(pixels, swapchain->window_pixels, sizeof pixels) != 0;
    if (hidden || (stale && !swapchain_create(gpu, window->surface, pixels, swapchain))) {
        glfwWaitEventsTimeout(0.25); // asleep, but not deaf to Ctrl-C
        return false;
    }
    const VkResult result =
        vkAcquireNextImageKHR(gpu->device, swapchain->handle, 250000000, swapchain->acquired[slot],
                              VK_NULL_HANDLE, &swapchain->current);
    swapchain->stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (!swapchain->stale) window_check(result, "vkAcquireNextImageKHR");
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR; // a suboptimal image is still ours
}

static void swapchain_blit(VkCommandBuffer cmd, const Resource *target, const Swapchain *swapchain)
{
    VkImage image = swapchain->images[swapchain->current];
    const VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    // Starting from the stage that waits for the acquire puts the transition after it.
    transition(cmd, image, USE(ALL_TRANSFER, 0), VK_IMAGE_LAYOUT_UNDEFINED, TRANSFER_WRITE,
               writable);
    // Whatever the picture does not cover is black.
    const VkRect2D place = picture_place(target->extent, swapchain->extent);
    if (!target->image || !same_size(place.extent, swapchain->extent)) {
        vkCmdClearColorImage(cmd, image, writable, &(VkClearColorValue){0}, 1, &WHOLE_IMAGE);
        barrier(cmd, TRANSFER_WRITE, TRANSFER_WRITE);
    }
    // Invariant blit-converts: the window's format is often BGRA. A copy would move bytes, and
    // swap red with blue. A blit converts them, and scales too.
    const VkImageBlit whole = {
        .srcSubresource = COLOR_LAYER,
        .srcOffsets[1] = {(int32_t)target->extent.width, (int32_t)target->extent.height, 1},
        .dstSubresource = COLOR_LAYER,
        .dstOffsets[0] = {place.offset.x, place.offset.y, 0},
        .dstOffsets[1] = {place.offset.x + (int32_t)place.extent.width,
                          place.offset.y + (int32_t)place.extent.height, 1},
    };
    if (target->image) // a shader may have no picture
        vkCmdBlitImage(cmd, target->image, VK_IMAGE_LAYOUT_GENERAL, image, writable, 1, &whole,
                       VK_FILTER_NEAREST);
    // No access follows on our side: the `ready` semaphore hands the pixels to the present.
    transition(cmd, image, TRANSFER_WRITE, writable, USE(ALL_COMMANDS, 0),
               VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void swapchain_present(const Gpu *gpu, Commands *commands, uint32_t slot, const Resource *target,
                       Swapchain *swapchain)
{
    VkSemaphore ready = swapchain->ready[swapchain->current];
    swapchain_blit(commands->buffer, target, swapchain);
    commands_submit(gpu, commands, swapchain->acquired[slot], ready);
    // An edited shader may loop forever, and a CPU driver's present would wait with no time-out.
    if (gpu->profile.about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) commands_wait(gpu, commands);
    const VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &ready,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->current,
    };
    const VkResult result = vkQueuePresentKHR(gpu->queue, &info);
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) swapchain->stale = true;
    else window_check(result, "vkQueuePresentKHR");
}
