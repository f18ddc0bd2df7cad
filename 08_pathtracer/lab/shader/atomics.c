// One capability stands for float atomics everywhere, and one for 64-bit atomics. But a device
// offers them for buffers, for shared memory and for images, each by a feature of its own.
#include "atomics.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <vulkan/vulkan.h>

#include "../../../common/check.h"
#include "reflect.h"

enum { IN_TEXEL = 11 }; // where a pointer into an image points

// The flags of VkPhysicalDeviceShaderAtomicFloatFeaturesEXT come four to a kind of memory: for 32
// bits and then for 64, each first to load, store and exchange, and then to add.
static bool float_offered(const Profile *profile, uint32_t storage, double bytes, bool adds)
{
    const uint32_t memory = storage == IN_SHARED ? 1 : storage == IN_TEXEL ? 2 : 0;
    if (bytes != 4 && (bytes != 8 || storage == IN_TEXEL)) return false;
    for (uint32_t i = 0; i < CAPABILITY_COUNT; i++)
        if (CAPABILITIES[i].extension.type ==
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)
            return profile->features.extensions[i].flags[4 * memory + (bytes == 8 ? 2 : 0) + adds];
    return false;
}

static bool atomic_check(const Profile *profile, const char *path, const Id *type, uint32_t storage,
                         bool adds)
{
    const bool is_float = type->type.opcode == OP_TYPE_FLOAT;
    const bool offered = is_float ? float_offered(profile, storage, type->bytes, adds)
                                  : type->bytes != 8 || storage != IN_SHARED ||
                                        profile->features.v12.shaderSharedInt64Atomics;
    return offered ||
           REFUSE("%s: this device has no %s on %.0f-bit %s in %s; use 32-bit integers there", path,
                  adds ? "atomic addition" : "atomics", 8 * type->bytes,
                  is_float ? "floats" : "integers",
                  storage == IN_SHARED  ? "shared memory"
                  : storage == IN_TEXEL ? "images"
                                        : "buffers");
}

bool atomics_check(const Profile *profile, const char *path, const Spirv *spirv)
{
    const Ids ids = ids_create(spirv);
    // For each pointer, and each type of pointer: what it points to, and in which memory.
    struct {
        uint32_t type, storage;
    } *const pointers = MEMORY_CHECK(calloc((size_t)ids.count + 1, sizeof *pointers));
    const size_t count = (size_t)ids.count + 1;
    bool ok = true;
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION; ok && spirv_next(spirv, &at, &op);) {
        reflect_note(&ids, &op);
        if (op.opcode == OP_TYPE_POINTER) {
            pointers[op.pointer.id % count].type = op.pointer.type;
            pointers[op.pointer.id % count].storage = op.pointer.storage;
        }
        if (op.opcode == OP_VARIABLE || op.opcode == OP_ACCESS_CHAIN ||
            op.opcode == OP_IMAGE_TEXEL_POINTER)
            pointers[op.chain.id % count] = pointers[op.chain.type % count];
        const bool stores = op.opcode == OP_ATOMIC_STORE;
        if (!stores && op.opcode != OP_ATOMIC_LOAD && !spirv_updates_atomically(&op)) continue;
        const size_t used = (stores ? op.store.pointer : op.chain.base) % count;
        ok = atomic_check(profile, path, id_at(&ids, pointers[used].type), pointers[used].storage,
                          op.opcode == OP_ATOMIC_FLOAT_ADD);
    }
    free(pointers);
    free(ids.ids);
    return ok;
}
