// Writes ./trace: a line of column names, then for each presented frame what its shaders were told.
// Xvfb has no vertical blank, so this also rests after each frame: 12 ms, or 40 in state `slow`.
#include "shim.h"

#include <vulkan/vulkan.h>

static union {
    unsigned char bytes[128];
    float reals[32];
    uint32_t words[32];
} push;
static uint32_t swapchains;
static FILE *trace;

// A function, so that the offsets below read as they do in the manual.
static double real_at(int offset)
{
    return push.reals[offset / 4];
}

static void write_line(void)
{
    if (!trace) {
        trace = fopen("trace", "w");
        if (!trace) abort();
        fputs(
            "width height mouse_x mouse_y center_x center_y zoom time delta camera_x camera_y "
            "camera_z forward_x forward_y forward_z frame sample swapchains\n",
            trace);
    }
    for (int offset = 0; offset < 16; offset += 4) fprintf(trace, "%.9g ", real_at(offset));
    fprintf(trace, "%.17g %.17g ", real_at(16) + real_at(120), real_at(20) + real_at(124));
    const int offsets[] = {24, 28, 32, 48, 52, 56, 96, 100, 104};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++)
        fprintf(trace, "%.9g ", real_at(offsets[i]));
    fprintf(trace, "%u %u %u\n", push.words[36 / 4], push.words[112 / 4], swapchains);
    fflush(trace);
}

void vkCmdPushConstants(VkCommandBuffer commandBuffer, VkPipelineLayout layout,
                        VkShaderStageFlags stageFlags, uint32_t offset, uint32_t size,
                        const void *pValues)
{
    if (offset + size <= sizeof push) memcpy(push.bytes + offset, pValues, size);
    REAL(vkCmdPushConstants)(commandBuffer, layout, stageFlags, offset, size, pValues);
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator, VkSwapchainKHR *pSwapchain)
{
    swapchains++;
    return REAL(vkCreateSwapchainKHR)(device, pCreateInfo, pAllocator, pSwapchain);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *pPresentInfo)
{
    const VkResult result = REAL(vkQueuePresentKHR)(queue, pPresentInfo);
    write_line();
    usleep(state("slow") ? 40000 : 12000);
    return result;
}
