// Plays the memory of a discrete GPU, where lavapipe has one type that is good for everything.
//   types      several types, of which some are wrong in each possible way
//   uncached   with `types`: no usable one is cached, and they are listed in reverse
//   transpose  the host maps a copy, which gets the GPU's writes only once the host has waited
#define _POSIX_C_SOURCE 200809L
#include "spy.h"

#include <unistd.h>

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
    COHERENT = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
};

typedef struct {
    VkMemoryPropertyFlags flags;
    bool for_buffers;
} Type;

static const Type TYPES[] = {
    {0, true},
    {LOCAL, false},
    {VISIBLE | CACHED, true},
    {VISIBLE | COHERENT | CACHED, false},
    {VISIBLE | COHERENT, true},
    {LOCAL, true},
    {VISIBLE | COHERENT | CACHED, true},
    {VISIBLE, true},
    {LOCAL, false},
};

static struct {
    VkDeviceMemory memory;
    uint32_t type;
    size_t size;
    void *real, *copy; // once it is mapped
    void *agreed;      // the copy as it was when the two were last made equal
} blocks[16];
static uint32_t block_count, really_allowed;

// A few useless types come first, more in one run than in another, so that no fixed index is right.
static uint32_t type_count(void)
{
    return LENGTH(TYPES) + (uint32_t)getpid() % 5;
}

static Type type_at(uint32_t index)
{
    const uint32_t from_end = type_count() - 1 - index;
    if (from_end >= LENGTH(TYPES)) return TYPES[0];
    if (!playing("uncached")) return TYPES[LENGTH(TYPES) - 1 - from_end];
    Type type = TYPES[from_end];
    if (type.for_buffers && type.flags & COHERENT) type.flags = VISIBLE | COHERENT;
    return type;
}

static void reject(uint32_t chosen, const char *why)
{
    fprintf(stderr, "mistake: memory type %u %s\n  The GPU that the checker plays has these:\n",
            chosen, why);
    for (uint32_t i = 0; i < type_count(); i++) {
        const Type type = type_at(i);
        fprintf(stderr, "  %2u  %-12s %-12s %-13s %-11s %s\n", i,
                type.flags & LOCAL ? "DEVICE_LOCAL" : "-",
                type.flags & VISIBLE ? "HOST_VISIBLE" : "-",
                type.flags & COHERENT ? "HOST_COHERENT" : "-",
                type.flags & CACHED ? "HOST_CACHED" : "-",
                type.for_buffers ? "allowed" : "not allowed");
    }
    _Exit(1);
}

uint32_t real_memory_type(uint32_t allowed, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(spied_physical, &has);
    uint32_t i = 0;
    while (i + 1 < has.memoryTypeCount &&
           !(allowed >> i & 1 && (has.memoryTypes[i].propertyFlags & flags) == flags))
        i++;
    return i;
}

void spy_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical,
                                             VkPhysicalDeviceMemoryProperties *has)
{
    vkGetPhysicalDeviceMemoryProperties(physical, has);
    if (!playing("types")) return;
    has->memoryHeapCount = 2;
    has->memoryHeaps[0] = (VkMemoryHeap){1u << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
    has->memoryHeaps[1] = (VkMemoryHeap){1u << 30, 0};
    has->memoryTypeCount = type_count();
    for (uint32_t i = 0; i < type_count(); i++)
        has->memoryTypes[i] = (VkMemoryType){type_at(i).flags, type_at(i).flags & LOCAL ? 0 : 1};
}

void spy_vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                       VkMemoryRequirements *needs)
{
    vkGetBufferMemoryRequirements(device, buffer, needs);
    if (!playing("types")) return;
    really_allowed = needs->memoryTypeBits;
    needs->memoryTypeBits = 0;
    for (uint32_t i = 0; i < type_count(); i++)
        needs->memoryTypeBits |= (uint32_t)type_at(i).for_buffers << i;
}

VkResult spy_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo real = *info;
    const uint32_t type = info->memoryTypeIndex;
    if (playing("types")) {
        if (type >= type_count()) reject(type, "does not exist.");
        if (!type_at(type).for_buffers)
            reject(type, "is not allowed by the buffer's memoryTypeBits.");
        real.memoryTypeIndex = real_memory_type(really_allowed, VISIBLE | COHERENT);
    }
    const VkResult result = vkAllocateMemory(device, &real, allocator, memory);
    if (result != VK_SUCCESS || !playing("transpose")) return result;
    if (block_count == LENGTH(blocks)) MISTAKE("three buffers need only three allocations.");
    blocks[block_count].memory = *memory;
    blocks[block_count++].type = type;
    return result;
}

static void check_mappable(uint32_t type)
{
    const VkMemoryPropertyFlags flags = type_at(type).flags;
    if (!(flags & VISIBLE))
        reject(type, "is not HOST_VISIBLE, so the staging buffer cannot be mapped.");
    if (!(flags & COHERENT))
        reject(type,
               "is not HOST_COHERENT, so the host and the GPU would miss each other's writes.");
    if (!(flags & CACHED) && !playing("uncached"))
        reject(type,
               "works for staging, but the host reads it very slowly: a cached type is on offer.");
}

VkResult spy_vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                         VkDeviceSize size, VkMemoryMapFlags flags, void **mapped)
{
    const VkResult result = vkMapMemory(device, memory, offset, size, flags, mapped);
    for (uint32_t i = 0; i < block_count && result == VK_SUCCESS; i++) {
        if (blocks[i].memory != memory) continue;
        if (playing("types")) check_mappable(blocks[i].type);
        blocks[i].size = (size_t)size;
        blocks[i].real = memset(*mapped, 0, blocks[i].size);
        blocks[i].agreed = calloc(blocks[i].size, 1);
        *mapped = blocks[i].copy = calloc(blocks[i].size, 1);
        if (!*mapped || !blocks[i].agreed) return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return result;
}

// A copy that the host has left alone must not wipe out what an earlier submission wrote.
static void send_host_writes(uint32_t i)
{
    if (memcmp(blocks[i].copy, blocks[i].agreed, blocks[i].size) == 0) return;
    memcpy(blocks[i].real, blocks[i].copy, blocks[i].size);
    memcpy(blocks[i].agreed, blocks[i].copy, blocks[i].size);
}

void memory_at_submit(void)
{
    for (uint32_t i = 0; i < block_count; i++) {
        if (blocks[i].copy) send_host_writes(i);
        else if (playing("types") && !(type_at(blocks[i].type).flags & LOCAL))
            reject(blocks[i].type,
                   "is not DEVICE_LOCAL, so the shader would reach its matrix over the slow bus.");
    }
}

void memory_at_wait(void)
{
    for (uint32_t i = 0; i < block_count; i++) {
        if (!blocks[i].copy) continue;
        send_host_writes(i);
        memcpy(blocks[i].copy, blocks[i].real, blocks[i].size);
        memcpy(blocks[i].agreed, blocks[i].real, blocks[i].size);
    }
}
