// Writes to ./built_ins which numberings of the invocations each module reads, one a line.
#include "shim.h"

#include <vulkan/vulkan.h>

enum { OP_DECORATE = 71, BUILT_IN = 11 };

static const char *const NAMES[] = {
    [27] = "LocalInvocationId", [28] = "GlobalInvocationId",        [29] = "LocalInvocationIndex",
    [40] = "SubgroupId",        [41] = "SubgroupLocalInvocationId",
};

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator,
                              VkShaderModule *pShaderModule)
{
    const uint32_t *const code = pCreateInfo->pCode;
    FILE *const log = fopen("built_ins", "a");
    if (!log) abort();
    for (size_t at = 5; at < pCreateInfo->codeSize / 4; at += code[at] >> 16) {
        if ((code[at] & 0xFFFF) != OP_DECORATE || code[at + 2] != BUILT_IN) continue;
        const uint32_t which = code[at + 3];
        if (which < sizeof NAMES / sizeof *NAMES && NAMES[which])
            fprintf(log, "%s\n", NAMES[which]);
    }
    fclose(log);
    return REAL(vkCreateShaderModule)(device, pCreateInfo, pAllocator, pShaderModule);
}
