// Plays a discrete GPU on lavapipe's one queue and one memory type, for the example `streaming`.
// FAMILIES lists its queue families as FLAGS:COUNT, and DEVICE_KIB is the size of its own memory.
// Its queues are as lazy as Vulkan allows: a submission runs only when something waits for it.
// ./trace gets a line for each allocation, and one for each submission as it runs.
#include "shim.h"

#include <vulkan/vulkan.h>

enum { MOST = 64, ALIGNMENT = 4096 };

static VkQueueFamilyProperties families[8];
static uint32_t family_count;
static char queues[8][8][8]; // by family and index: each one's name, which serves as its handle

static struct Commands {
    VkCommandBuffer handle;
    char text[128];
} recorded[MOST];

static struct {
    VkQueue queue; // none once it has run
    VkSemaphoreSubmitInfo wait, signal;
    VkCommandBufferSubmitInfo commands;
} held[4096];
static size_t submitted, finished;

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), abort()))

static FILE *trace(void)
{
    static FILE *file;
    if (!file) file = fopen("trace", "w");
    REQUIRE(file);
    return file;
}

// ---- Families -----------------------------------------------------------------------------------

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physicalDevice, uint32_t *pCount,
                                              VkQueueFamilyProperties *pProperties)
{
    (void)physicalDevice;
    family_count = 0;
    for (char *at = getenv("FAMILIES"); at && *at; family_count++) {
        families[family_count].queueFlags = (VkQueueFlags)strtoul(at, &at, 10);
        families[family_count].queueCount = (uint32_t)strtoul(at + 1, &at, 10);
    }
    *pCount = family_count;
    memcpy(pProperties, families, family_count * sizeof *families);
}

VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkDevice *pDevice)
{
    VkDeviceQueueCreateInfo queue;
    for (uint32_t i = 0; i < pCreateInfo->queueCreateInfoCount; i++) {
        queue = pCreateInfo->pQueueCreateInfos[i];
        const uint32_t family = queue.queueFamilyIndex;
        REQUIRE(queue.queueCount <= families[family].queueCount && !*queues[family][0]);
        for (uint32_t index = 0; index < queue.queueCount; index++)
            snprintf(queues[family][index], sizeof **queues, "%u.%u", family % 8, index % 8);
    }
    queue.queueFamilyIndex = 0;
    queue.queueCount = 1;
    VkDeviceCreateInfo info = *pCreateInfo;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    return REAL(vkCreateDevice)(physicalDevice, &info, pAllocator, pDevice);
}

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *pQueue)
{
    (void)device;
    REQUIRE(*queues[family][index]);
    *pQueue = (VkQueue)queues[family][index];
}

VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *pCreateInfo,
                             const VkAllocationCallbacks *pAllocator, VkCommandPool *pCommandPool)
{
    VkCommandPoolCreateInfo info = *pCreateInfo;
    info.queueFamilyIndex = 0;
    return REAL(vkCreateCommandPool)(device, &info, pAllocator, pCommandPool);
}

// ---- Memory -------------------------------------------------------------------------------------

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physicalDevice,
                                         VkPhysicalDeviceMemoryProperties *pProperties)
{
    const VkFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    REAL(vkGetPhysicalDeviceMemoryProperties)(physicalDevice, pProperties);
    pProperties->memoryTypeCount = 3;
    pProperties->memoryTypes[0] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    pProperties->memoryTypes[1] = (VkMemoryType){host, 0};
    pProperties->memoryTypes[2] = (VkMemoryType){host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0};
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *pNeeds)
{
    REAL(vkGetBufferMemoryRequirements)(device, buffer, pNeeds);
    pNeeds->alignment = ALIGNMENT;
    pNeeds->memoryTypeBits = state("uncached") ? 3 : 7;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    static const char *const kinds[] = {"device", "uncached", "cached"};
    static VkDeviceSize used;
    const char *const limit = getenv("DEVICE_KIB");
    VkMemoryAllocateInfo info = *pAllocateInfo;
    if (info.memoryTypeIndex == 0) used += info.allocationSize;
    if (limit && used > 1024 * strtoull(limit, NULL, 10)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    fprintf(trace(), "%s %llu\n", kinds[info.memoryTypeIndex],
            (unsigned long long)info.allocationSize);
    info.memoryTypeIndex = 0;
    return REAL(vkAllocateMemory)(device, &info, pAllocator, pMemory);
}

VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize memoryOffset)
{
    REQUIRE(memoryOffset % ALIGNMENT == 0);
    return REAL(vkBindBufferMemory)(device, buffer, memory, memoryOffset);
}

// ---- Commands -----------------------------------------------------------------------------------

static char *text_of(VkCommandBuffer handle)
{
    struct Commands *at = recorded;
    while (at->handle && at->handle != handle) REQUIRE(++at < recorded + MOST);
    at->handle = handle;
    return at->text;
}

static void note(VkCommandBuffer handle, const char *word)
{
    char *const text = text_of(handle);
    snprintf(text + strlen(text), sizeof recorded->text - strlen(text), " %s", word);
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commandBuffer, const VkCommandBufferBeginInfo *pInfo)
{
    *text_of(commandBuffer) = '\0';
    return REAL(vkBeginCommandBuffer)(commandBuffer, pInfo);
}

void vkCmdCopyBuffer(VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkBuffer dstBuffer,
                     uint32_t regionCount, const VkBufferCopy *pRegions)
{
    note(commandBuffer, "copy");
    REAL(vkCmdCopyBuffer)(commandBuffer, srcBuffer, dstBuffer, regionCount, pRegions);
}

void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t x, uint32_t y, uint32_t z)
{
    note(commandBuffer, "dispatch");
    REAL(vkCmdDispatch)(commandBuffer, x, y, z);
}

// A barrier is noted as FROM>TO, the two families, or as `host` if it is for the host's reads.
void vkCmdPipelineBarrier2(VkCommandBuffer commandBuffer, const VkDependencyInfo *pDependencyInfo)
{
    REQUIRE(pDependencyInfo->bufferMemoryBarrierCount == 1);
    VkBufferMemoryBarrier2 barrier = *pDependencyInfo->pBufferMemoryBarriers;
    char word[32];
    snprintf(word, sizeof word, "%u>%u", barrier.srcQueueFamilyIndex, barrier.dstQueueFamilyIndex);
    note(commandBuffer, barrier.dstStageMask & VK_PIPELINE_STAGE_2_HOST_BIT ? "host" : word);
    barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex = 0;
    VkDependencyInfo info = *pDependencyInfo;
    info.pBufferMemoryBarriers = &barrier;
    REAL(vkCmdPipelineBarrier2)(commandBuffer, &info);
}

// ---- Submissions --------------------------------------------------------------------------------

VkResult vkQueueSubmit2(VkQueue queue, uint32_t submitCount, const VkSubmitInfo2 *pSubmits,
                        VkFence fence)
{
    REQUIRE(submitCount == 1 && !fence && submitted < sizeof held / sizeof *held);
    if (pSubmits->waitSemaphoreInfoCount) held[submitted].wait = *pSubmits->pWaitSemaphoreInfos;
    held[submitted].signal = *pSubmits->pSignalSemaphoreInfos;
    held[submitted].commands = *pSubmits->pCommandBufferInfos;
    held[submitted++].queue = queue;
    return VK_SUCCESS;
}

// Runs just what must run for this semaphore to reach this value.
static void reach(VkDevice device, VkSemaphore semaphore, uint64_t value)
{
    VkQueue real;
    REAL(vkGetDeviceQueue)(device, 0, 0, &real);
    for (size_t i = 0; i < submitted; i++) {
        if (!held[i].queue || held[i].signal.semaphore != semaphore) continue;
        if (held[i].signal.value > value) break;
        if (held[i].wait.semaphore) reach(device, held[i].wait.semaphore, held[i].wait.value);
        const VkSubmitInfo2 info = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
            .waitSemaphoreInfoCount = held[i].wait.semaphore ? 1 : 0,
            .pWaitSemaphoreInfos = &held[i].wait,
            .commandBufferInfoCount = 1,
            .pCommandBufferInfos = &held[i].commands,
            .signalSemaphoreInfoCount = 1,
            .pSignalSemaphoreInfos = &held[i].signal,
        };
        fprintf(trace(), "queue %s:%s; %zu held\n", (const char *)held[i].queue,
                text_of(held[i].commands.commandBuffer), submitted - finished++);
        held[i].queue = VK_NULL_HANDLE;
        REQUIRE(REAL(vkQueueSubmit2)(real, 1, &info, VK_NULL_HANDLE) == VK_SUCCESS);
    }
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *pWaitInfo, uint64_t timeout)
{
    reach(device, *pWaitInfo->pSemaphores, *pWaitInfo->pValues);
    return REAL(vkWaitSemaphores)(device, pWaitInfo, timeout);
}
