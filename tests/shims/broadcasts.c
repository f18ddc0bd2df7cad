// Reads each module's SPIR-V, and writes to ./broadcasts a line "module", then "constant" or
// "variable" for the lane of each subgroup broadcast in it. Dispatches are dropped, so a heavy
// shader costs no more than its compilation.
#include "shim.h"

#include <vulkan/vulkan.h>

enum {
    OP_CONSTANT = 43,
    OP_CONSTANT_NULL = 46,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_OP = 52,
    OP_BROADCAST = 337,
    OP_QUAD_BROADCAST = 365,
};

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator,
                              VkShaderModule *pShaderModule)
{
    const uint32_t *const code = pCreateInfo->pCode;
    bool *const constant = calloc(code[3], sizeof *constant); // word 3 bounds the ids
    FILE *const log = fopen("broadcasts", "a");
    if (!constant || !log) abort();
    fputs("module\n", log);
    for (size_t at = 5; at < pCreateInfo->codeSize / 4; at += code[at] >> 16) {
        const uint32_t opcode = code[at] & 0xFFFF;
        if (opcode == OP_CONSTANT || opcode == OP_CONSTANT_NULL || opcode == OP_SPEC_CONSTANT ||
            opcode == OP_SPEC_CONSTANT_OP)
            constant[code[at + 2]] = true;
        if (opcode == OP_BROADCAST || opcode == OP_QUAD_BROADCAST)
            fputs(constant[code[at + 5]] ? "constant\n" : "variable\n", log);
    }
    fclose(log);
    free(constant);
    return REAL(vkCreateShaderModule)(device, pCreateInfo, pAllocator, pShaderModule);
}

void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY,
                   uint32_t groupCountZ)
{
    (void)commandBuffer, (void)groupCountX, (void)groupCountY, (void)groupCountZ;
}

void vkCmdDispatchIndirect(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset)
{
    (void)commandBuffer, (void)buffer, (void)offset;
}
