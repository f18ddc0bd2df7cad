#include "plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../../../common/check.h"
#include "../shader/compile.h"
#include "../shader/constants.h"
#include "../shader/fit.h"
#include "../shader/load.h"
#include "../shader/own_push.h"
#include "../shader/parse.h"
#include "../shader/shadertoy.h"
#include "module.h"

enum { MOST_BINDING_BYTES = 128 << 20, MOST_CELL_BYTES = 1 << 30 };

static const char SHRINK[] = "shrink the job with --size, --particles, or -D for a //!const";

// A generous GPU, which has every feature but cooperative matrices. It counts as a CPU, so that a
// shader starts few particles.
static Profile profile_of_interpreter(uint32_t subgroup)
{
    Profile profile = {.about.deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU,
                       .subgroup = {.size = subgroup, .operations = UINT32_MAX}};
    profile.about.limits = (VkPhysicalDeviceLimits){
        .maxImageDimension2D = MAX_SIDE,
        .maxStorageBufferRange = UINT32_MAX,
        .maxComputeSharedMemorySize = 48 << 10,
        .maxComputeWorkGroupInvocations = MAX_INVOCATIONS,
        .maxComputeWorkGroupSize = {MAX_INVOCATIONS, MAX_INVOCATIONS, 64},
    };
    for (uint32_t i = 0; i < CAPABILITY_COUNT; i++) {
        const Capability *const row = &CAPABILITIES[i];
        if (row->flag)
            memcpy((char *)&profile.features + row->flag, &(VkBool32){VK_TRUE}, sizeof(VkBool32));
        for (uint32_t k = 0; k < row->extension.flag_count; k++)
            profile.features.extensions[i].flags[k] = !row->extension.glsl;
    }
    return profile;
}

static bool bindings_fit(const Source *source, const Header *header)
{
    uint64_t total = 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) total += header->bindings[b].size;
    return total <= MOST_BINDING_BYTES ||
           REFUSE("%s: the bindings take %" PRIu64 " MiB, and --inspect follows %d; %s",
                  source_path(source), (total + (1 << 20) - 1) >> 20, MOST_BINDING_BYTES >> 20,
                  SHRINK);
}

static bool pass_compile(const Compiler *compiler, const Options *options, const Source *source,
                         const Header *header, uint32_t pass, uint64_t *constants_found,
                         Module *module)
{
    Spirv spirv = {0}, filled = {0};
    bool ok = shader_compile(compiler, options, source, header, pass, &spirv) &&
              spirv_specialize(options, &spirv, &filled, constants_found);
    free(spirv.words);
    module->spirv = filled;
    ok = ok && module_read(filled, source, module) &&
         spirv_check(compiler->profile, header->bindings, source, &filled);
    const uint32_t *const size = module->group, width = options->subgroup;
    if (ok &&
        (uint64_t)groups_for(size[0] * size[1] * size[2], width) * width * module->slot_count >
            MOST_CELL_BYTES / sizeof(Cell))
        ok = REFUSE(
            "%s: a workgroup's variables would take --inspect over 1 GiB; shrink the workgroup, or "
            "its arrays",
            source_path(source));
    if (!ok && header->pass_count > 1) SAY("  (in the pass %s)", header->passes[pass].name);
    return ok;
}

static bool dispatch_plan(const Source *source, const Settings *settings, const Pass *pass,
                          const Module *module, uint32_t groups[3])
{
    uint32_t tile[3] = {module->group[0], module->group[1], module->group[2]};
    shadertoy_tile(source, tile);
    double invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        groups[axis] = groups_for(pass->threads[axis], tile[axis]);
        invocations *= (double)groups[axis] * module->group[axis];
    }
    return pass->indirect || invocations <= settings->most_invocations ||
           REFUSE_LINE(source, pass->line,
                       "the pass %s has %.0f invocations, and --inspect follows %u; %s", pass->name,
                       invocations, settings->most_invocations, SHRINK);
}

bool plan_make(const Options *options, const Source *source, const Settings *settings,
               Header *header, Plan *plan)
{
    const Profile profile = profile_of_interpreter(options->subgroup);
    if (!source_check(source) ||
        !header_parse(source, options, &profile.about, options->size, header))
        return false;
    header_announce(header, &profile.about);
    if (!bindings_fit(source, header) || !files_fit(options, header)) return false;
    const Compiler compiler = compiler_create(&profile);
    Spirv words[MAX_PASSES] = {{0}};
    uint64_t constants_found = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < header->pass_count; i++) {
        const Pass *const pass = &header->passes[i];
        if (pass->first_listed == i)
            ok = pass_compile(&compiler, options, source, header, i, &constants_found,
                              &plan->modules[i]);
        ok = ok && dispatch_plan(source, settings, pass, &plan->modules[pass->first_listed],
                                 plan->groups[i]);
        words[i] = plan->modules[i].spirv;
    }
    compiler_destroy(&compiler);
    return ok && check_constants(options, constants_found) &&
           own_pushes_fill(options, words, header->pass_count, plan->pushes);
}

void plan_free(Plan *plan)
{
    for (uint32_t i = 0; i < MAX_PASSES; i++) module_free(&plan->modules[i]);
    free(plan);
}
