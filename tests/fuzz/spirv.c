// A libFuzzer target for what reads SPIR-V. The input is a module, with --constant's values put in.
// One that is accepted must have a workgroup that the device can run and a dispatch can divide by.
#include "../tools/inside.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 4) return 0;
    const Spirv spirv = {MEMORY_CHECK(malloc(size / 4 * 4)), size / 4};
    memcpy(spirv.words, data, size / 4 * 4);
    // The table of ids is as long as the module claims. Millions of them only slow the search.
    if (spirv.count > 3 && spirv.words[3] <= 1 << 22) spirv.words[3] %= 1 << 13;

    Binding bindings[MAX_BINDINGS] = {{.format = VK_FORMAT_R8G8B8A8_UNORM}};
    if (spirv.count % 2) bindings[1].format = VK_FORMAT_R32G32B32A32_SFLOAT;
    else bindings[3].format = VK_FORMAT_R32_UINT;
    for (uint32_t b = 0; b < MAX_BINDINGS - 1; b++)
        bindings[b].kind = bindings[b].format ? STORAGE_IMAGE : STORAGE_BUFFER;
    bindings[4] = (Binding){UNIFORM_BUFFER, .source = 2};
    bindings[5] = (Binding){SAMPLED_IMAGE, .source = spirv.count % 2 ? 1 : 3};
    bindings[2].size = 64;
    Profile gpu = paper_gpu();
    gpu.subgroup.operations = UINT32_MAX;
    gpu.features.v12.bufferDeviceAddress = VK_TRUE;

    // The host specializes only what shaderc has made, and that has a sound beginning.
    static const Options options = {.constants = {3, {0, 1, 2}, .bits = {8, 0, UINT32_MAX}}};
    Spirv filled = {0};
    const bool begins = spirv.count >= FIRST_INSTRUCTION && spirv.words[ID_COUNT] <= 1 << 22;
    if (begins) spirv_specialize(&options, &spirv, &filled, &(uint64_t){0});
    const Spirv *const module = begins ? &filled : &spirv;

    uint32_t group[3];
    spirv_local_size(module, group);
    if (spirv_check(&gpu, bindings, &(Source){.names.bytes = "module"}, module)) {
        for (uint32_t axis = 0; axis < 3; axis++)
            assert(group[axis] >= 1 && group[axis] <= GROUP_LIMIT);
        assert(group[0] * group[1] * group[2] <= GROUP_LIMIT && group[2] <= GROUP_Z_LIMIT);
    }
    free(filled.words);
    free(spirv.words);
    return 0;
}
