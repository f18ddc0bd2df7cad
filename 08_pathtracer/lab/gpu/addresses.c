// A device address is a 64-bit pointer. A shader can follow one with no descriptor, and store it in
// a list or a tree. A bad one can crash the run: robust access covers descriptors alone.
// The device (CAPABILITIES), the memory (memory_allocate) and the buffer (buffer_create) must each
// have asked for addresses.
#include "addresses.h"

#include <stdint.h>

#include "barriers.h"

// A buffer that swaps gets 0, because its address would belong to the other binding a frame later.
void addresses_record(const Gpu *gpu, VkCommandBuffer cmd, const Header *header,
                      const Resource resources[MAX_BINDINGS])
{
    VkDeviceAddress table[MAX_BINDINGS] = {0};
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const VkBufferDeviceAddressInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
            .buffer = resources[b].buffer,
        };
        if (info.buffer) table[b] = vkGetBufferDeviceAddress(gpu->device, &info);
    }
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (header->bindings[b].swaps) table[b] = table[header->bindings[b].partner] = 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        if (resources[b].kind != ADDRESS_TABLE) continue;
        barrier(cmd, SHADER_WRITE, TRANSFER_WRITE);
        // So few bytes need no staging buffer: they travel inside the command buffer.
        vkCmdUpdateBuffer(cmd, resources[b].buffer, 0, sizeof table, table);
        barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
    }
}
