// Times the copies of --load and --dump, between a staging buffer and the device's memory. Each is
// submitted and awaited several times more, and adds a line to ./transfers: its bytes, and the
// median milliseconds on the host's clock.
#include "shim.h"

#include <time.h>
#include <vulkan/vulkan.h>

enum { RUNS = 9 };

static VkCommandBuffer copying;
static unsigned long long bytes;

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commandBuffer,
                              const VkCommandBufferBeginInfo *pBeginInfo)
{
    VkCommandBufferBeginInfo reusable = *pBeginInfo;
    reusable.flags &= ~(VkCommandBufferUsageFlags)VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    return REAL(vkBeginCommandBuffer)(commandBuffer, &reusable);
}

void vkCmdCopyBuffer(VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkBuffer dstBuffer,
                     uint32_t regionCount, const VkBufferCopy *pRegions)
{
    copying = commandBuffer;
    bytes = pRegions[0].size;
    REAL(vkCmdCopyBuffer)(commandBuffer, srcBuffer, dstBuffer, regionCount, pRegions);
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t submitCount, const VkSubmitInfo2 *pSubmits,
                        VkFence fence)
{
    __typeof__(&vkQueueSubmit2) const submit = REAL(vkQueueSubmit2);
    __typeof__(&vkQueueWaitIdle) const wait_idle = REAL(vkQueueWaitIdle);
    if (copying && pSubmits[0].pCommandBufferInfos[0].commandBuffer == copying) {
        double times[RUNS];
        for (int run = 0; run < RUNS; run++) {
            const double start = milliseconds();
            if (submit(queue, submitCount, pSubmits, VK_NULL_HANDLE) != VK_SUCCESS) abort();
            if (wait_idle(queue) != VK_SUCCESS) abort();
            times[run] = milliseconds() - start;
        }
        qsort(times, RUNS, sizeof *times, ascending);
        FILE *const file = fopen("transfers", "a");
        if (!file) abort();
        fprintf(file, "%llu %.6f\n", bytes, times[RUNS / 2]);
        fclose(file);
        copying = VK_NULL_HANDLE;
    }
    return submit(queue, submitCount, pSubmits, fence);
}
