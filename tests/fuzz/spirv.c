// A libFuzzer target for spirv_check and spirv_local_size. The input is a module. One that is
// accepted must have a workgroup that the device can run and that a dispatch can divide by.
#include "../tools/inside.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 4) return 0;
    const Spirv spirv = {MEMORY_CHECK(malloc(size / 4 * 4)), size / 4};
    memcpy(spirv.words, data, size / 4 * 4);
    // The table of ids is as long as the module claims. Millions of them only slow the search.
    if (spirv.count > 3 && spirv.words[3] <= 1 << 22) spirv.words[3] %= 1 << 13;

    Resource resources[MAX_BINDINGS] = {{.format = VK_FORMAT_R8G8B8A8_UNORM}};
    if (spirv.count % 2) resources[1].format = VK_FORMAT_R32G32B32A32_SFLOAT;
    else resources[3].format = VK_FORMAT_R32_UINT;
    for (uint32_t b = 0; b < MAX_BINDINGS - 1; b++)
        resources[b].kind = resources[b].format ? STORAGE_IMAGE : STORAGE_BUFFER;
    Gpu gpu = paper_gpu();
    gpu.subgroup.operations = UINT32_MAX;

    uint32_t group[3];
    spirv_local_size(&spirv, group);
    if (spirv_check(&gpu, resources, &(Source){.names.bytes = "module"}, &spirv)) {
        for (uint32_t axis = 0; axis < 3; axis++)
            assert(group[axis] >= 1 && group[axis] <= GROUP_LIMIT);
        assert(group[0] * group[1] * group[2] <= GROUP_LIMIT && group[2] <= GROUP_Z_LIMIT);
    }
    free(spirv.words);
    return 0;
}
