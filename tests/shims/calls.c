// Writes ./calls, a character for each call that could stall a frame: m for an allocation, s for a
// submission, i for a wait until idle, and for a wait on a fence the number of submissions that
// have followed that fence's own, up to 9. At 0 the GPU has nothing else to do.
#include "shim.h"

#include <vulkan/vulkan.h>

enum { REMEMBERED = 9 };
static VkFence submitted[REMEMBERED]; // the latest first

static void note(int mark)
{
    static FILE *calls;
    if (!calls) calls = fopen("calls", "w");
    if (!calls) abort();
    fputc(mark, calls);
    fflush(calls);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    note('m');
    return REAL(vkAllocateMemory)(device, pAllocateInfo, pAllocator, pMemory);
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t submitCount, const VkSubmitInfo2 *pSubmits,
                        VkFence fence)
{
    note('s');
    for (int i = REMEMBERED - 1; i > 0; i--) submitted[i] = submitted[i - 1];
    submitted[0] = fence;
    return REAL(vkQueueSubmit2)(queue, submitCount, pSubmits, fence);
}

VkResult vkQueueWaitIdle(VkQueue queue)
{
    note('i');
    return REAL(vkQueueWaitIdle)(queue);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
                         VkBool32 waitAll, uint64_t timeout)
{
    int since = 0;
    while (since < REMEMBERED && submitted[since] != *pFences) since++;
    note('0' + since);
    return REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
}
