// Keeps count of what was submitted and what the host has waited for. A CPU device is often done
// before the host goes on, so a missing wait must be judged by the calls and not by their timing.
#define _POSIX_C_SOURCE 200809L
#include "spy.h"

#include <time.h>

enum { SAVE_AT_FRAME = 3, MOST = 64 };

uint32_t submitted, known_over;

static struct {
    VkFence fence;
    VkPipeline pipeline;
} history[MOST];
static VkPipeline bound;
static uint32_t pipelines, frames; // a frame is a submission that runs a pipeline

void spy_vkCmdBindPipeline(VkCommandBuffer cmd, VkPipelineBindPoint point, VkPipeline pipeline)
{
    bound = pipeline;
    vkCmdBindPipeline(cmd, point, pipeline);
}

VkResult spy_vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits,
                            VkFence fence)
{
    if (++submitted == MOST) MISTAKE("the program goes on submitting, long after it should end.");
    history[submitted].fence = fence;
    history[submitted].pipeline = bound;
    frames += bound != VK_NULL_HANDLE;
    bound = VK_NULL_HANDLE;
    memory_at_submit();
    for (uint32_t i = 0; i < count; i++) window_at_submit(&submits[i]);
    const VkResult result = vkQueueSubmit2(queue, count, submits, fence);
    // Plays an editor, and rests for as long as the stage needs to notice the save.
    if (playing("editor") && frames == SAVE_AT_FRAME && rename("saved.comp", "live.comp") == 0)
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    return result;
}

static VkResult waited(VkResult result, uint32_t submission)
{
    if (result != VK_SUCCESS || submission <= known_over) return result;
    known_over = submission;
    if (known_over == submitted) memory_at_wait();
    return result;
}

static uint32_t submission_of(VkFence fence)
{
    uint32_t submission = submitted;
    while (submission > 0 && history[submission].fence != fence) submission--;
    return submission;
}

VkResult spy_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                             uint64_t timeout)
{
    const VkResult result = vkWaitForFences(device, count, fences, all, timeout);
    for (uint32_t i = 0; i < count && (all || count == 1); i++)
        waited(result, submission_of(fences[i]));
    return result;
}

VkResult spy_vkGetFenceStatus(VkDevice device, VkFence fence)
{
    return waited(vkGetFenceStatus(device, fence), submission_of(fence));
}

VkResult spy_vkQueueWaitIdle(VkQueue queue)
{
    return waited(vkQueueWaitIdle(queue), submitted);
}

VkResult spy_vkDeviceWaitIdle(VkDevice device)
{
    return waited(vkDeviceWaitIdle(device), submitted);
}

// The first thing that stage 02 destroys after it has read its results.
void spy_vkDestroyQueryPool(VkDevice device, VkQueryPool pool,
                            const VkAllocationCallbacks *allocator)
{
    barriers_at_end();
    if (playing("transpose") && known_over < submitted)
        MISTAKE("the host read the results and began to clean up, but never waited for the GPU.");
    vkDestroyQueryPool(device, pool, allocator);
}

VkResult spy_vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                      const VkComputePipelineCreateInfo *infos,
                                      const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    const VkResult result = vkCreateComputePipelines(device, cache, count, infos, allocator, made);
    if (result == VK_SUCCESS) pipelines += count;
    return result;
}

void spy_vkDestroyPipeline(VkDevice device, VkPipeline pipeline,
                           const VkAllocationCallbacks *allocator)
{
    for (uint32_t i = known_over + 1; i <= submitted && pipeline; i++)
        if (history[i].pipeline == pipeline)
            MISTAKE(
                "vkDestroyPipeline: a frame in flight may still be running this pipeline. The "
                "host has not waited for it.");
    pipelines -= pipeline != VK_NULL_HANDLE;
    vkDestroyPipeline(device, pipeline, allocator);
}

void spy_vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator)
{
    if (pipelines) MISTAKE("a pipeline was never destroyed, so every save leaks one.");
    vkDestroyDevice(device, allocator);
}
