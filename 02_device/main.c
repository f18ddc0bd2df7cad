// Stage 02: a device, buffers, a compiled shader and one submission.
// It transposes a matrix on the GPU, checks every element against the CPU, and times it.
//
// Contents. Start at Main, and follow its calls upward.
//   Options           what the command line asks for
//   Bindings          the kinds of resource that a shader can reach
//   Entry points      what the lesson calls below the divider
//   Instance          the connection to Vulkan, and the validation layer
//   Device            one GPU and its queue
//   Commands          recording, submitting, waiting, and barriers
//   Resources         memory, and what lives in it
//   Pipelines         a shader as machine code, and the descriptors that feed it
//   The transpose     the job: upload, dispatch, read back, check
//   Main              the order of it all
// Below the divider that follows Main is plumbing. It calls no Vulkan, and you can skip it.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include <shaderc/shaderc.h>
#include <vulkan/vulkan.h>

#include "../common/check.h"

#define STAGE "02_device"

enum { MAX_PATH_BYTES = 4096, MAX_BINDINGS = 32 };
enum { MAX_STAMPS = 65 }; // enough timestamps to time 64 dispatches

// ---- Options ------------------------------------------------------------------------------------

typedef struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
    const char *program, *shader, *device;
    VkExtent2D size;
    double timeout;
} Options;

// ---- Bindings -----------------------------------------------------------------------------------

// A binding is a numbered slot through which a shader reaches a resource of one of these kinds.
typedef enum {
    UNUSED,
    STAGING_BUFFER, // never at a binding: the host can map it, to copy to and from the others
    STORAGE_BUFFER, // an array that shaders read and write
} Kind;

// ---- Entry points -------------------------------------------------------------------------------

// Each of these is defined in its own section.
typedef struct Gpu Gpu;

// Drivers take a shader as SPIR-V, a binary form. The library shaderc makes it from GLSL.
typedef struct {
    uint32_t *words;
    size_t count;
} Spirv;

// The plumbing that the lesson calls. Those that return bool print the reason when they fail.

// Reads the command line, or exits.
static Options options_parse(char **argv);
// The path of a file that comes with the course, such as STAGE "/copy.comp".
static const char *shipped_path(const char *program, const char *name, char path[MAX_PATH_BYTES]);
// Reads a GLSL file and compiles it. The caller frees the words.
static bool shader_compile(const Gpu *gpu, const char *path, Spirv *spirv);

// ---- Instance -----------------------------------------------------------------------------------

static const char *const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";
static const char NO_DRIVER[] =
    "no Vulkan driver found: install your GPU's driver, or lavapipe to run on the CPU "
    "(mesa-vulkan-drivers on Debian and Fedora, vulkan-swrast on Arch, molten-vk on macOS)";

// The loader does not export an extension's functions: they are looked up by name.
#define LOOK_UP(instance, name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

typedef struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice devices[32];
    uint32_t device_count, errors; // errors: how many the validation layer has reported
} Instance;

// Drivers check almost nothing. The layer sits between us and the driver, and reports here.
static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *errors)
{
    (void)types;
    SAY("validation: %s: %s", data->pMessageIdName ? data->pMessageIdName : "", data->pMessage);
    if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) ++*(uint32_t *)errors;
    return VK_FALSE; // let the call go ahead, as it would without the layer
}

// Finds the layer and turns on its synchronization checks, whose switches changed names in 1.4.
static bool validation_prepare(const Options *options)
{
    VkLayerProperties layers[128];
    uint32_t count = LENGTH(layers);
    VK_CHECK(vkEnumerateInstanceLayerProperties(&count, layers));
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(layers[i].layerName, VALIDATION_LAYER) != 0) continue;
        putenv("VK_LAYER_VALIDATE_SYNC=1");
        putenv("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1");
        if (VK_API_VERSION_MINOR(layers[i].specVersion) < 4)
            putenv(
                "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
        return true;
    }
    SAY("no validation layer: install vulkan-validationlayers (or vulkan-validation-layers)");
    if (options->validation == VALIDATE_ALWAYS) exit(EXIT_RUN_FAILED);
    return false;
}

// Asks a device, or the instance if there is none.
static bool has_extension(VkPhysicalDevice device, const char *name)
{
    VkExtensionProperties list[512];
    uint32_t count = LENGTH(list);
    if (device) VK_CHECK(vkEnumerateDeviceExtensionProperties(device, NULL, &count, list));
    else VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(list[i].extensionName, name) == 0) return true;
    return false;
}

static void instance_create(const Options *options, Instance *instance)
{
    *instance = (Instance){.device_count = LENGTH(instance->devices)};
    bool validate = options->validation != VALIDATE_NEVER && validation_prepare(options);
    // Drivers that translate to another API, such as MoltenVK, are hidden unless we ask for them.
    const bool portable = has_extension(NULL, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    const char *extensions[16];
    uint32_t count = 0;
    if (portable) extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (validate) extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = &instance->errors,
    };
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &messenger : NULL, // hears the instance's own creation and destruction
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &application,
        .enabledLayerCount = validate ? 1 : 0,
        .ppEnabledLayerNames = &VALIDATION_LAYER,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    VkInstance *const handle = &instance->handle;
    VkResult result = vkCreateInstance(&info, NULL, handle);
    // The loader lists a layer from its manifest, and opens its library only now.
    if (result == VK_ERROR_LAYER_NOT_PRESENT && validate) {
        SAY("the validation layer is listed, but its library does not load, so nothing is checked: "
            "install it again (VK_LOADER_DEBUG=error shows the cause)");
        if (options->validation == VALIDATE_ALWAYS) exit(EXIT_RUN_FAILED);
        validate = false;
        info.pNext = NULL;
        info.enabledLayerCount = 0;
        info.enabledExtensionCount--; // the last was the layer's
        result = vkCreateInstance(&info, NULL, handle);
    }
    if (result == VK_SUCCESS)
        result = vkEnumeratePhysicalDevices(*handle, &instance->device_count, instance->devices);
    if (result < VK_SUCCESS || instance->device_count == 0)
        FAIL(EXIT_RUN_FAILED, "%s [%s]", NO_DRIVER, result_text(result));
    if (validate)
        VK_CHECK(LOOK_UP(*handle, vkCreateDebugUtilsMessengerEXT)(*handle, &messenger, NULL,
                                                                  &instance->messenger));
}

static void instance_destroy(const Instance *instance)
{
    // Invariant children-first: destroying a parent does not destroy what was made from it.
    VkInstance handle = instance->handle;
    if (instance->messenger)
        LOOK_UP(handle, vkDestroyDebugUtilsMessengerEXT)(handle, instance->messenger, NULL);
    vkDestroyInstance(handle, NULL);
}

// ---- Device -------------------------------------------------------------------------------------

typedef struct Gpu {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties about;
    VkDevice device;
    VkQueue queue;
    uint32_t family, timestamp_bits;
    double timeout;
    shaderc_compiler_t compiler; // kept, because a new one spends 150 ms on its first shader
} Gpu;

static Gpu gpu_choose(const Instance *instance, const char *wanted)
{
    static const int rank[] = {2, 2, 3, 2, 1}; // by type: other, integrated, discrete, virtual, CPU
    char *end = NULL;
    const unsigned long index = wanted ? strtoul(wanted, &end, 10) : 0;
    const bool by_name = wanted && (*end || index >= LENGTH(instance->devices));
    Gpu best = {0};
    for (uint32_t i = 0; i < instance->device_count; i++) {
        Gpu gpu = {.physical = instance->devices[i]};
        vkGetPhysicalDeviceProperties(gpu.physical, &gpu.about);
        const bool named = by_name ? strstr(gpu.about.deviceName, wanted) != NULL : index == i;
        if ((wanted && !named) || gpu.about.apiVersion < VK_API_VERSION_1_3) continue;
        if (best.physical && rank[gpu.about.deviceType] <= rank[best.about.deviceType]) continue;
        VkQueueFamilyProperties families[32];
        uint32_t count = LENGTH(families);
        vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &count, families);
        // The last that fits wins. It is usually compute-only, which on NVIDIA costs less a frame.
        for (gpu.family = 0; gpu.family < count; gpu.family++) {
            const VkQueueFlags can = families[gpu.family].queueFlags;
            gpu.timestamp_bits = families[gpu.family].timestampValidBits;
            if (can & VK_QUEUE_COMPUTE_BIT) best = gpu;
        }
    }
    if (!best.physical && wanted)
        FAIL(EXIT_BAD_INPUT, "--device %s: no such device can do this (01_instance lists them)",
             wanted);
    if (!best.physical) FAIL(EXIT_RUN_FAILED, "no device has Vulkan 1.3 and a queue for this work");
    SAY("device: %s", best.about.deviceName);
    return best;
}

static void gpu_create(const Options *options, Gpu *gpu)
{
    const char *extensions[16] = {"VK_KHR_portability_subset"}; // required wherever it is offered
    const uint32_t count = has_extension(gpu->physical, extensions[0]) ? 1 : 0;
    // Robust access makes a shader's out-of-bounds write harmless to the rest of memory.
    const VkPhysicalDeviceFeatures basic = {.robustBufferAccess = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features modern = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .maintenance4 = VK_TRUE, // some compilers state the workgroup size in a way that needs it
    };
    VK_CHECK(vkCreateDevice(gpu->physical, &(VkDeviceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &modern,
        .pEnabledFeatures = &basic,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .queueFamilyIndex = gpu->family,
            .queueCount = 1,
            .pQueuePriorities = &(float){1},
        },
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    }, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);
    gpu->timeout = options->timeout;
    gpu->compiler = MEMORY_CHECK(shaderc_compiler_initialize());
}

static void gpu_destroy(const Gpu *gpu)
{
    shaderc_compiler_release(gpu->compiler);
    vkDestroyDevice(gpu->device, NULL);
}

// ---- Commands -----------------------------------------------------------------------------------

// The GPU does nothing when we call vkCmd...: the work is recorded, submitted, and then awaited.
// This is all that one submission needs, and none of it may be touched until the fence signals.
typedef struct Commands {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence done;
    VkDescriptorPool descriptors;
    VkQueryPool stamps;
    uint32_t stamp_count;
    double ms[MAX_STAMPS]; // from each timestamp to the next, as of the last wait
} Commands;

static Commands commands_create(const Gpu *gpu)
{
    Commands commands = {0};
    VK_CHECK(vkCreateCommandPool(gpu->device, &(VkCommandPoolCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = gpu->family,
    }, NULL, &commands.pool));
    VK_CHECK(vkAllocateCommandBuffers(gpu->device, &(VkCommandBufferAllocateInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = commands.pool,
        .commandBufferCount = 1,
    }, &commands.buffer));
    VK_CHECK(vkCreateFence(gpu->device, &(VkFenceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
    }, NULL, &commands.done));
    const VkDescriptorPoolSize room[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_BINDINGS},
    };
    VK_CHECK(vkCreateDescriptorPool(gpu->device, &(VkDescriptorPoolCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = LENGTH(room),
        .pPoolSizes = room,
    }, NULL, &commands.descriptors));
    VK_CHECK(vkCreateQueryPool(gpu->device, &(VkQueryPoolCreateInfo){
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_STAMPS,
    }, NULL, &commands.stamps));
    return commands;
}

static void commands_destroy(const Gpu *gpu, const Commands *commands)
{
    vkDestroyQueryPool(gpu->device, commands->stamps, NULL);
    vkDestroyDescriptorPool(gpu->device, commands->descriptors, NULL); // and its set
    vkDestroyFence(gpu->device, commands->done, NULL);
    vkDestroyCommandPool(gpu->device, commands->pool, NULL); // and its command buffer
}

static VkCommandBuffer commands_begin(Commands *commands)
{
    VK_CHECK(vkBeginCommandBuffer(commands->buffer, &(VkCommandBufferBeginInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    }));
    vkCmdResetQueryPool(commands->buffer, commands->stamps, 0, MAX_STAMPS);
    commands->stamp_count = 0;
    return commands->buffer;
}

// Reads the GPU's clock once all earlier work is done. Not every queue has one.
static void commands_stamp(const Gpu *gpu, Commands *commands)
{
    if (gpu->timestamp_bits)
        vkCmdWriteTimestamp2(commands->buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                             commands->stamps, commands->stamp_count++);
}

static void commands_submit(const Gpu *gpu, const Commands *commands)
{
    VK_CHECK(vkEndCommandBuffer(commands->buffer));
    VK_CHECK(vkQueueSubmit2(gpu->queue, 1, &(VkSubmitInfo2){
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
            .commandBuffer = commands->buffer,
        },
    }, commands->done));
}

static void commands_wait(const Gpu *gpu, Commands *commands)
{
    const uint64_t patience = (uint64_t)(gpu->timeout * 1e9);
    const VkResult result = vkWaitForFences(gpu->device, 1, &commands->done, VK_TRUE, patience);
    if (result == VK_TIMEOUT)
        FAIL(EXIT_RUN_FAILED, "the GPU did not finish within %g s (--timeout)", gpu->timeout);
    VK_CHECK(result);
    if (!gpu->timestamp_bits || commands->stamp_count == 0) return;
    uint64_t ticks[MAX_STAMPS];
    VK_CHECK(vkGetQueryPoolResults(gpu->device, commands->stamps, 0, commands->stamp_count,
                                   sizeof ticks, ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT));
    for (uint32_t i = 1; i < commands->stamp_count; i++) {
        const uint64_t span = (ticks[i] - ticks[i - 1]) & UINT64_MAX >> (64 - gpu->timestamp_bits);
        commands->ms[i - 1] = (double)span * gpu->about.limits.timestampPeriod / 1e6;
    }
}

// One side of a barrier: which stage of the GPU touches memory, and how.
typedef struct {
    VkPipelineStageFlags2 stage;
    VkAccessFlags2 access;
} Use;

#define USE(stage, access) ((Use){VK_PIPELINE_STAGE_2_##stage##_BIT, access})
#define HOST_READ USE(HOST, VK_ACCESS_2_HOST_READ_BIT)
#define TRANSFER_READ USE(ALL_TRANSFER, VK_ACCESS_2_TRANSFER_READ_BIT)
#define TRANSFER_WRITE USE(ALL_TRANSFER, VK_ACCESS_2_TRANSFER_WRITE_BIT)
#define SHADER_WRITE USE(COMPUTE_SHADER, VK_ACCESS_2_SHADER_WRITE_BIT)
#define SHADER_ACCESS \
    USE(COMPUTE_SHADER, VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT)

// Commands overlap unless told not to. This finishes every earlier `before` on the queue, in any
// submission, and makes what it wrote visible to every later `after`.
static void barrier(VkCommandBuffer cmd, Use before, Use after)
{
    vkCmdPipelineBarrier2(cmd, &(VkDependencyInfo){
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = 1,
        .pMemoryBarriers = &(VkMemoryBarrier2){
            .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
            .srcStageMask = before.stage,
            .srcAccessMask = before.access,
            .dstStageMask = after.stage,
            .dstAccessMask = after.access,
        },
    });
}

// ---- Resources ----------------------------------------------------------------------------------

// A resource is first described, by the fields above `memory`, and then created.
typedef struct Resource {
    Kind kind;
    VkDeviceSize size;
    VkDeviceMemory memory;
    VkBuffer buffer;
    void *mapped; // where the host sees a staging buffer
} Resource;

#define DEVICE_LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT
#define NO_MEMORY(size) \
    REFUSE("out of device memory: cannot allocate %.1f MiB", (double)(size) / (1 << 20))

static bool memory_allocate(const Gpu *gpu, VkMemoryRequirements needs, Resource *resource)
{
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &has);
    const bool staging = resource->kind == STAGING_BUFFER;
    const VkMemoryPropertyFlags must = staging ? MAPPABLE : DEVICE_LOCAL;
    // The host reads uncached memory very slowly, so staging looks for a cached type first.
    const VkMemoryPropertyFlags wanted[] = {staging ? must | CACHED : must, must};
    for (uint32_t w = 0; w < LENGTH(wanted); w++) {
        for (uint32_t i = 0; i < has.memoryTypeCount; i++) {
            if (!(needs.memoryTypeBits >> i & 1)) continue; // a bit for each type that it may use
            if ((has.memoryTypes[i].propertyFlags & wanted[w]) != wanted[w]) continue;
            if (needs.size > has.memoryHeaps[has.memoryTypes[i].heapIndex].size) continue;
            const VkMemoryAllocateInfo info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = needs.size,
                .memoryTypeIndex = i,
            };
            if (vkAllocateMemory(gpu->device, &info, NULL, &resource->memory) == VK_SUCCESS)
                return true;
        }
    }
    resource->memory = VK_NULL_HANDLE;
    return NO_MEMORY(needs.size);
}

// Whether or not this succeeds, resource_destroy cleans up.
static bool buffer_create(const Gpu *gpu, Resource *resource)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (resource->size + 3) / 4 * 4, // fills and shaders work in whole words
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (vkCreateBuffer(gpu->device, &info, NULL, &buffer) != VK_SUCCESS)
        return NO_MEMORY(resource->size);
    resource->buffer = buffer;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    if (!memory_allocate(gpu, needs, resource)) return false;
    VK_CHECK(vkBindBufferMemory(gpu->device, buffer, resource->memory, 0));
    if (resource->kind == STAGING_BUFFER)
        VK_CHECK(vkMapMemory(gpu->device, resource->memory, 0, info.size, 0, &resource->mapped));
    return true;
}

static void resource_destroy(const Gpu *gpu, const Resource *resource)
{
    vkDestroyBuffer(gpu->device, resource->buffer, NULL);
    vkFreeMemory(gpu->device, resource->memory, NULL);
}

// ---- Pipelines ----------------------------------------------------------------------------------

// The layout says what kind of resource is at each binding, and the pipeline is the shader as the
// GPU's machine code.
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Program;

static const VkDescriptorType DESCRIPTOR_TYPES[] = {
    [STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
};

static Program program_create(const Gpu *gpu, const Resource resources[MAX_BINDINGS])
{
    VkDescriptorSetLayoutBinding slots[MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (resources[b].kind != UNUSED)
            slots[count++] = (VkDescriptorSetLayoutBinding){b, DESCRIPTOR_TYPES[resources[b].kind],
                                                            1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    Program program = {0};
    VK_CHECK(vkCreateDescriptorSetLayout(gpu->device, &(VkDescriptorSetLayoutCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots,
    }, NULL, &program.set_layout));
    VK_CHECK(vkCreatePipelineLayout(gpu->device, &(VkPipelineLayoutCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &program.set_layout,
        .pushConstantRangeCount = 1, // values sent with the commands: 128 bytes fit on any device
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 128},
    }, NULL, &program.layout));
    return program;
}

static void program_destroy(const Gpu *gpu, const Program *program)
{
    vkDestroyPipeline(gpu->device, program->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, program->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, program->set_layout, NULL);
}

// A descriptor set says which resource is at each binding, for the dispatches that follow.
static void program_bind(const Gpu *gpu, const Commands *commands, const Program *program,
                         const Resource resources[MAX_BINDINGS])
{
    VkDescriptorSet set;
    VK_CHECK(vkAllocateDescriptorSets(gpu->device, &(VkDescriptorSetAllocateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = commands->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts = &program->set_layout,
    }, &set));
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = b,
            .descriptorCount = 1,
            .descriptorType = DESCRIPTOR_TYPES[resources[b].kind],
            .pBufferInfo = &(VkDescriptorBufferInfo){resources[b].buffer, 0, VK_WHOLE_SIZE},
        };
        if (resources[b].kind != UNUSED) vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    vkCmdBindDescriptorSets(commands->buffer, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1,
                            &set, 0, NULL);
}

static bool pipeline_create(const Gpu *gpu, VkPipelineLayout layout, const Spirv *spirv,
                            VkPipeline *pipeline)
{
    const VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = 4 * spirv->count,
        .pCode = spirv->words,
    };
    VkShaderModule module;
    VkResult result = vkCreateShaderModule(gpu->device, &code, NULL, &module);
    if (result != VK_SUCCESS)
        return REFUSE("the driver refused the SPIR-V: %s", result_text(result));
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = module,
        .stage.pName = "main",
        .layout = layout,
    };
    result = vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    vkDestroyShaderModule(gpu->device, module, NULL);
    return result == VK_SUCCESS || REFUSE("the driver refused the shader: %s", result_text(result));
}

// Rounds up: the last workgroup may hang over the edge, and the shader guards against that.
static uint32_t groups_for(uint32_t threads, uint32_t group_size)
{
    return threads / group_size + (threads % group_size != 0);
}

static bool program_compile(const Gpu *gpu, const char *path, Program *program)
{
    Spirv spirv = {0};
    bool ok = shader_compile(gpu, path, &spirv);
    ok = ok && pipeline_create(gpu, program->layout, &spirv, &program->pipeline);
    free(spirv.words);
    return ok;
}

// ---- The transpose ------------------------------------------------------------------------------

enum { TILE = 32, WARM_UP_RUNS = 4, TIMED_RUNS = 7 }; // an odd total, or in place would undo itself
typedef enum { COPY, TRANSPOSE, IN_PLACE } Task;

// All different, and none 0, so a misplaced or unwritten element cannot pass.
#define ELEMENT(index) (((index) + 1) * 2654435761u)

static bool transpose_fits(const VkPhysicalDeviceLimits *limits, const Options *options,
                           VkDeviceSize bytes)
{
    if (bytes > limits->maxStorageBufferRange)
        return REFUSE("--size: past the device's limit of %u bytes a buffer",
                      limits->maxStorageBufferRange);
    if (options->shader || limits->maxComputeWorkGroupInvocations >= 256) return true;
    return REFUSE(
        "transpose_tiled.comp needs workgroups of 256: set its ROWS to 4, and name it as SHADER");
}

static void transpose_submit(const Gpu *gpu, Commands *commands, const Program *program,
                             const Resource *matrices, const Resource *staging, VkExtent2D size,
                             Task task)
{
    for (uint32_t i = 0; i < staging->size / 4; i++) ((uint32_t *)staging->mapped)[i] = ELEMENT(i);
    VkCommandBuffer cmd = commands_begin(commands);
    const VkBufferCopy all = {.size = staging->size};
    vkCmdCopyBuffer(cmd, staging->buffer, matrices[0].buffer, 1, &all);
    vkCmdFillBuffer(cmd, matrices[1].buffer, 0, VK_WHOLE_SIZE, 0);
    // Invariant upload-barrier: without it the shader may start before the copy has ended.
    barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
    program_bind(gpu, commands, program, matrices);
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    vkCmdPushConstants(cmd, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof size, &size);
    for (uint32_t run = 1; run <= WARM_UP_RUNS + TIMED_RUNS; run++) {
        vkCmdDispatch(cmd, groups_for(size.width, TILE), groups_for(size.height, TILE), 1);
        barrier(cmd, SHADER_WRITE, SHADER_ACCESS); // the next run touches the same words
        if (run >= WARM_UP_RUNS) commands_stamp(gpu, commands);
    }
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    vkCmdCopyBuffer(cmd, matrices[task == IN_PLACE ? 0 : 1].buffer, staging->buffer, 1, &all);
    // Invariant host-barrier: the fence says that the copy is over, but only this makes it visible.
    barrier(cmd, TRANSFER_WRITE, HOST_READ);
    commands_submit(gpu, commands);
}

// Works out the answer while the GPU does, compares the two, and prints the GPU's times.
static bool transpose_check(const Gpu *gpu, Commands *commands, const char *path, Task task,
                            VkExtent2D size, const uint32_t *result)
{
    const uint32_t count = size.width * size.height, wide = task == COPY ? size.width : size.height;
    uint32_t *const expected = malloc(count * sizeof *expected);
    for (uint32_t i = 0; expected && i < count; i++)
        expected[i] = ELEMENT(task == COPY ? i : i % wide * size.width + i / wide);
    // Invariant wait-before-free: submitted work uses its buffers until its fence signals.
    commands_wait(gpu, commands);
    if (!expected) return REFUSE("out of host memory for the CPU reference");
    const char *const name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    uint32_t at = 0;
    while (at < count && result[at] == expected[at]) at++;
    if (at < count)
        SAY("%s: wrong at row %u, column %u: got %u, expected %u", name, at / wide, at % wide,
            result[at], expected[at]);
    free(expected);
    if (at < count) return false;
    double ms = 0; // each run reads 4 bytes an element and writes 4
    for (uint32_t run = 0; run < TIMED_RUNS; run++) ms += commands->ms[run] / TIMED_RUNS;
    printf("%-24s ok %8.1f GB/s  ms:", name, ms > 0 ? 8e-6 * count / ms : 0);
    for (uint32_t run = 0; run < TIMED_RUNS; run++) printf(" %.4f", commands->ms[run]);
    putchar('\n');
    return true;
}

static int run(const Options *options, const Gpu *gpu)
{
    static const char *const shaders[] = {
        STAGE "/copy.comp", STAGE "/transpose_naive.comp", STAGE "/transpose_tiled.comp",
        STAGE "/transpose_fast.comp", STAGE "/transpose_in_place.comp"};
    static const Task tasks[] = {COPY, TRANSPOSE, TRANSPOSE, TRANSPOSE, IN_PLACE};
    const VkExtent2D size = options->size;
    const VkDeviceSize bytes = 4 * (VkDeviceSize)size.width * size.height;
    if (!transpose_fits(&gpu->about.limits, options, bytes)) return EXIT_BAD_INPUT;
    const Resource matrix = {.kind = STORAGE_BUFFER, .size = bytes};
    Resource matrices[MAX_BINDINGS] = {matrix, matrix};
    Resource staging = {.kind = STAGING_BUFFER, .size = bytes};
    bool made = buffer_create(gpu, &staging);
    for (uint32_t b = 0; b < 2; b++) made = made && buffer_create(gpu, &matrices[b]);
    int status = made ? EXIT_SUCCESS : EXIT_RUN_FAILED;
    // The last kernel works in place, which needs a square.
    const uint32_t count = options->shader ? 1 : LENGTH(shaders) - (size.width != size.height);
    for (uint32_t i = 0; i < count && status == EXIT_SUCCESS; i++) {
        char shipped[MAX_PATH_BYTES];
        const char *const path =
            options->shader ? options->shader : shipped_path(options->program, shaders[i], shipped);
        const Task task = options->shader ? TRANSPOSE : tasks[i];
        Program program = program_create(gpu, matrices);
        Commands commands = commands_create(gpu);
        if (program_compile(gpu, path, &program)) {
            transpose_submit(gpu, &commands, &program, matrices, &staging, size, task);
            if (!transpose_check(gpu, &commands, path, task, size, staging.mapped))
                status = EXIT_RUN_FAILED;
        } else {
            status = EXIT_BAD_INPUT;
        }
        commands_destroy(gpu, &commands);
        program_destroy(gpu, &program);
    }
    resource_destroy(gpu, &staging);
    for (uint32_t b = 0; b < 2; b++) resource_destroy(gpu, &matrices[b]);
    return status;
}

// ---- Main ---------------------------------------------------------------------------------------

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    const Options options = options_parse(argv);
    Instance instance;
    instance_create(&options, &instance);
    Gpu gpu = gpu_choose(&instance, options.device);
    gpu_create(&options, &gpu);

    const int status = run(&options, &gpu);

    gpu_destroy(&gpu);
    instance_destroy(&instance);
    return instance.errors ? EXIT_RUN_FAILED : status;
}

// ==== Plumbing: nothing below calls Vulkan =======================================================

enum { MAX_SIDE = 16384, MAX_SOURCE_BYTES = 4 << 20 };

// ---- Command line -------------------------------------------------------------------------------

static const char HELP[] =
    "usage: 02_device [SHADER] [options]\n"
    "  --device INDEX|NAME       which device (discrete, then integrated, then CPU)\n"
    "  --size WxH                the matrix (1024x1024)\n"
    "  --timeout S               give up on a submission after S seconds (60)\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n"
    "  --help                    print this\n";

static const char *as_text(const char *flag, const char *value)
{
    if (value && *value && strncmp(value, "--", 2) != 0) return value;
    FAIL(EXIT_BAD_INPUT, "%s needs a value (see --help)", flag);
}

static double as_number(const char *flag, const char *value, double low, double high)
{
    char *end;
    const double number = strtod(as_text(flag, value), &end);
    if (!*end && number >= low && number <= high) return number; // NaN fails both comparisons
    FAIL(EXIT_BAD_INPUT, "%s %s: expected a number from %.10g to %.10g", flag, value, low, high);
}

static VkExtent2D as_size(const char *flag, const char *value)
{
    char *end;
    const long width = strtol(as_text(flag, value), &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        FAIL(EXIT_BAD_INPUT, "%s %s: expected WxH, each from 1 to %d", flag, value, MAX_SIDE);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static _Noreturn void help(void)
{
    fputs(HELP, stdout);
    exit(EXIT_SUCCESS);
}

static Options options_parse(char **argv)
{
    Options options = {.program = argv[0], .size = {1024, 1024}, .timeout = 60};
    for (const char *flag; (flag = *++argv);) {
        if (!strcmp(flag, "--help")) help();
        else if (!strcmp(flag, "--validate")) options.validation = VALIDATE_ALWAYS;
        else if (!strcmp(flag, "--no-validate")) options.validation = VALIDATE_NEVER;
        else if (!strcmp(flag, "--device")) options.device = as_text(flag, *++argv);
        else if (!strcmp(flag, "--size")) options.size = as_size(flag, *++argv);
        else if (!strcmp(flag, "--timeout")) options.timeout = as_number(flag, *++argv, 1e-3, 1e9);
        else if (flag[0] != '-' && !options.shader) options.shader = flag;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
    return options;
}

// ---- Files --------------------------------------------------------------------------------------

#ifndef SHADER_ROOT
#define SHADER_ROOT "."
#endif

// A program that was built in its stage's folder, under whatever name, has its own files beside it.
// Otherwise the stages' folders lie near it, or else where the build saw them.
static const char *shipped_path(const char *program, const char *name, char path[MAX_PATH_BYTES])
{
    const int folder = strrchr(program, '/') ? (int)(strrchr(program, '/') + 1 - program) : 0;
    snprintf(path, MAX_PATH_BYTES, "%.*smain.c", folder, program);
    if (access(path, F_OK) == 0 && !strncmp(name, STAGE "/", sizeof STAGE))
        snprintf(path, MAX_PATH_BYTES, "%.*s%s", folder, program, name + sizeof STAGE);
    else snprintf(path, MAX_PATH_BYTES, "%.*s../%s", folder, program, name);
    if (!folder || access(path, F_OK)) snprintf(path, MAX_PATH_BYTES, "%s/%s", SHADER_ROOT, name);
    return path;
}

// Returns NULL, or why the file is no shader. Either way the caller frees the text.
static const char *file_read(const char *path, char **text)
{
    *text = MEMORY_CHECK(calloc(1, 1));
    struct stat about;
    if (stat(path, &about) != 0) return strerror(errno);
    if (S_ISDIR(about.st_mode)) return "is a folder";
    if (!S_ISREG(about.st_mode)) return "is not a plain file";
    if (about.st_size > MAX_SOURCE_BYTES) return "is too large: the limit is 4 MiB";
    FILE *const file = fopen(path, "rb");
    if (!file) return strerror(errno);
    free(*text);
    char *const bytes = *text = MEMORY_CHECK(calloc((size_t)about.st_size + 4, 1));
    const size_t size = fread(bytes, 1, (size_t)about.st_size, file);
    fclose(file);
    const bool marked = !memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2);
    const bool wide = !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
    if (marked || (size >= 4 && wide)) return "is UTF-16: save it as UTF-8";
    if (strlen(bytes) != size) return "is a binary file, not GLSL text";
    for (char *at = bytes; (at = strchr(at, '\r')); at++) // a lone CR ends a line too
        if (at[1] != '\n') *at = '\n';
    // Invariant no-bom: some editors open a file with three invisible bytes that GLSL forbids.
    if (!memcmp(bytes, "\xEF\xBB\xBF", 3)) memmove(bytes, bytes + 3, size - 2);
    return bytes[strspn(bytes, " \t\r\n")] ? NULL : "the file is empty";
}

// ---- Compiling ----------------------------------------------------------------------------------

static shaderc_compile_options_t settings_create(void)
{
    shaderc_compile_options_t settings = MEMORY_CHECK(shaderc_compile_options_initialize());
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_3);
    // Whatever the #version line says or lacks: an old one makes shaderc print its built-ins.
    shaderc_compile_options_set_forced_version_profile(settings, 460, shaderc_profile_none);
    return settings;
}

// Copies the next of shaderc's messages, passing over its warning that we forced the version.
static bool message_next(const char **cursor, char message[1024])
{
    while (*(*cursor += strspn(*cursor, "\n"))) {
        const int length = (int)strcspn(*cursor, "\n");
        snprintf(message, 1024, "%.*s", length, *cursor);
        *cursor += length;
        if (!strstr(message, "(version, profile) forced to be")) return true;
    }
    return false;
}

static bool result_ok(shaderc_compilation_result_t result)
{
    return shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success;
}

static Spirv result_spirv(shaderc_compilation_result_t result)
{
    const size_t size = shaderc_result_get_length(result);
    const Spirv spirv = {MEMORY_CHECK(calloc(size / 4 + 1, 4)), size / 4};
    memcpy(spirv.words, shaderc_result_get_bytes(result), size);
    return spirv;
}

static bool shader_compile(const Gpu *gpu, const char *path, Spirv *spirv)
{
    char *text;
    const char *const cause = file_read(path, &text);
    if (cause) {
        free(text);
        return REFUSE("%s: %s", path, cause);
    }
    shaderc_compile_options_t settings = settings_create();
    shaderc_compilation_result_t result = MEMORY_CHECK(shaderc_compile_into_spv(
        gpu->compiler, text, strlen(text), shaderc_compute_shader, path, "main", settings));
    const bool ok = result_ok(result);
    if (ok) *spirv = result_spirv(result);
    char message[1024];
    for (const char *at = shaderc_result_get_error_message(result); message_next(&at, message);)
        SAY("%s", message);
    shaderc_result_release(result);
    shaderc_compile_options_release(settings);
    free(text);
    return ok;
}
