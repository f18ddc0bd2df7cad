// Stage 02: a device, buffers, a compiled shader and one submission.
// It transposes a matrix on the GPU, checks every element against the CPU, and times it.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include <shaderc/shaderc.h>
#include <vulkan/vulkan.h>

#include "../common/check.h"

#define STAGE "02_device"

enum {
    MAX_DEVICES = 32,
    MAX_FAMILIES = 32,
    MAX_SIDE = 16384,
    MAX_PATH_BYTES = 4096,
    MAX_SOURCE_BYTES = 4 << 20,
    MAX_BINDINGS = 32,
    MAX_PASSES = 64,
    FRAMES_IN_FLIGHT = 1,
};

// ---- Options ------------------------------------------------------------------------------------

static const char HELP[] =
    "usage: " STAGE
    " [SHADER] [options]\n"
    "  --help                    print this\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --device INDEX|NAME       which device (discrete, then integrated, then CPU)\n"
    "  --size WxH                the matrix (1024x1024)\n"
    "  --timeout S               give up on a submission after S seconds (60)\n"
    "  --no-validate             run without the validation layer\n";

typedef enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } Validation;

typedef struct {
    Validation validation;
    const char *program, *shader, *device;
    VkExtent2D size;
    double timeout;
} Options;

typedef struct {
    const char *flag; // the option being read
    char **rest;      // what follows it, up to a null pointer
} Arguments;

static const char *take_text(Arguments *args)
{
    if (!*args->rest || !**args->rest || strncmp(*args->rest, "--", 2) == 0)
        FAIL(EXIT_BAD_INPUT, "%s needs a value (see --help)", args->flag);
    return *args->rest++;
}

static double take_number(Arguments *args, double low, double high)
{
    const char *const text = take_text(args);
    char *end;
    const double number = strtod(text, &end);
    if (!*end && number >= low && number <= high) return number; // NaN fails both comparisons
    FAIL(EXIT_BAD_INPUT, "%s %s: expected a number from %.10g to %.10g", args->flag, text, low,
         high);
}

static VkExtent2D take_size(Arguments *args)
{
    const char *const text = take_text(args);
    char *end;
    const long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        FAIL(EXIT_BAD_INPUT, "%s %s: expected WxH, each from 1 to %d", args->flag, text, MAX_SIDE);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static _Noreturn void help(void)
{
    fputs(HELP, stdout);
    exit(EXIT_SUCCESS);
}

static Options options_parse(char **argv)
{
    Options options = {
        .validation = VALIDATE_IF_INSTALLED,
        .program = argv[0],
        .size = {1024, 1024},
        .timeout = 60,
    };
    for (Arguments args = {.rest = argv + 1}; *args.rest;) {
        const char *const flag = args.flag = *args.rest++;
        if (!strcmp(flag, "--help")) help();
        else if (!strcmp(flag, "--validate")) options.validation = VALIDATE_ALWAYS;
        else if (!strcmp(flag, "--no-validate")) options.validation = VALIDATE_NEVER;
        else if (!strcmp(flag, "--device")) options.device = take_text(&args);
        else if (!strcmp(flag, "--size")) options.size = take_size(&args);
        else if (!strcmp(flag, "--timeout")) options.timeout = take_number(&args, 1e-3, 1e9);
        else if (flag[0] != '-' && !options.shader) options.shader = flag;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
    return options;
}

// ---- Instance -----------------------------------------------------------------------------------

static const char *const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";
static const char NO_DRIVER[] =
    "no Vulkan driver found: install your GPU's driver, or lavapipe to run on the CPU "
    "(mesa-vulkan-drivers on Debian and Fedora, vulkan-swrast on Arch, molten-vk on macOS)";

typedef struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    uint32_t errors; // how many the validation layer has reported
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t device_count;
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
static bool validation_prepare(Validation wanted)
{
    if (wanted == VALIDATE_NEVER) return false;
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
    if (wanted == VALIDATE_ALWAYS) exit(EXIT_RUN_FAILED);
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
    const bool validate = validation_prepare(options->validation);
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
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &messenger : NULL, // hears the instance's own creation and destruction
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &application,
        .enabledLayerCount = validate ? 1 : 0,
        .ppEnabledLayerNames = &VALIDATION_LAYER,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    *instance = (Instance){.device_count = MAX_DEVICES};
    VkResult result = vkCreateInstance(&info, NULL, &instance->handle);
    if (result == VK_SUCCESS)
        result = vkEnumeratePhysicalDevices(instance->handle, &instance->device_count,
                                            instance->devices);
    if (result < VK_SUCCESS || instance->device_count == 0)
        FAIL(EXIT_RUN_FAILED, "%s [VkResult %d]", NO_DRIVER, (int)result);

    // The loader does not export an extension's functions: they are looked up by name.
    const PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance->handle,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    if (validate) VK_CHECK(create(instance->handle, &messenger, NULL, &instance->messenger));
}

static void instance_destroy(const Instance *instance)
{
    // Invariant children-first: destroying an instance or a device does not destroy what was
    // made from it. That has to go first.
    const PFN_vkDestroyDebugUtilsMessengerEXT destroy =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            instance->handle, "vkDestroyDebugUtilsMessengerEXT");
    if (instance->messenger) destroy(instance->handle, instance->messenger, NULL);
    vkDestroyInstance(instance->handle, NULL);
}

// ---- Device -------------------------------------------------------------------------------------

typedef struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties about;
    VkPhysicalDeviceMemoryProperties memory;
    VkDevice device;
    VkQueue queue;
    uint32_t family, timestamp_bits;
    double timeout;
    shaderc_compiler_t compiler; // kept, because a new one spends 150 ms on its first shader
} Gpu;

// Describes a device and ranks it: 0 if it cannot do the work.
static int gpu_consider(VkPhysicalDevice physical, Gpu *gpu)
{
    *gpu = (Gpu){.physical = physical};
    vkGetPhysicalDeviceProperties(physical, &gpu->about);
    vkGetPhysicalDeviceMemoryProperties(physical, &gpu->memory);
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    if (gpu->about.apiVersion < VK_API_VERSION_1_3) return 0;
    // Backwards: a compute-only family is usually listed last, and on NVIDIA costs less a frame.
    for (uint32_t i = count; i-- > 0;) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)) continue;
        gpu->family = i;
        gpu->timestamp_bits = families[i].timestampValidBits;
        if (gpu->about.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
        return gpu->about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
    }
    return 0;
}

static Gpu gpu_choose(const Instance *instance, const char *wanted)
{
    Gpu best = {0}, gpu;
    int best_rank = 0;
    for (uint32_t i = 0; i < instance->device_count; i++) {
        const int rank = gpu_consider(instance->devices[i], &gpu);
        char *end = NULL;
        const unsigned long index = wanted ? strtoul(wanted, &end, 10) : i;
        const bool by_name = wanted && (*end || index >= MAX_DEVICES);
        if (rank <= best_rank ||
            !(by_name ? strstr(gpu.about.deviceName, wanted) != NULL : index == i))
            continue;
        best = gpu;
        best_rank = rank;
    }
    if (!best_rank && wanted)
        FAIL(EXIT_BAD_INPUT, "--device %s: no such device can do this (01_instance lists them)",
             wanted);
    if (!best_rank) FAIL(EXIT_RUN_FAILED, "no device has Vulkan 1.3 and a queue for this work");
    SAY("device: %s", best.about.deviceName);
    return best;
}

static void gpu_create(const Options *options, Gpu *gpu)
{
    const char *extensions[2] = {"VK_KHR_portability_subset"}; // required wherever it is offered
    const uint32_t count = has_extension(gpu->physical, extensions[0]) ? 1 : 0;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = gpu->family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    // Robust access makes a shader's out-of-bounds write harmless to the rest of memory.
    const VkPhysicalDeviceFeatures basic = {.robustBufferAccess = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features modern = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .maintenance4 = VK_TRUE, // some compilers state the workgroup size in a way that needs it
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &modern,
        .pEnabledFeatures = &basic,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    VK_CHECK(vkCreateDevice(gpu->physical, &info, NULL, &gpu->device));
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
typedef struct {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence done;
    VkQueryPool stamps;
    uint32_t stamp_count;
    double ms[MAX_PASSES]; // from each timestamp to the next, as of the last wait
} Commands;

static Commands commands_create(const Gpu *gpu)
{
    Commands commands = {0};
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, // so it can be recorded again
        .queueFamilyIndex = gpu->family,
    };
    VK_CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &commands.pool));
    const VkCommandBufferAllocateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = commands.pool,
        .commandBufferCount = 1,
    };
    VK_CHECK(vkAllocateCommandBuffers(gpu->device, &buffer, &commands.buffer));
    const VkFenceCreateInfo fence = {
        .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
        .flags = VK_FENCE_CREATE_SIGNALED_BIT, // before the first submit there is nothing to await
    };
    VK_CHECK(vkCreateFence(gpu->device, &fence, NULL, &commands.done));
    const VkQueryPoolCreateInfo stamps = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_PASSES + 1,
    };
    VK_CHECK(vkCreateQueryPool(gpu->device, &stamps, NULL, &commands.stamps));
    return commands;
}

static void commands_destroy(const Gpu *gpu, const Commands *commands)
{
    vkDestroyQueryPool(gpu->device, commands->stamps, NULL);
    vkDestroyFence(gpu->device, commands->done, NULL);
    vkDestroyCommandPool(gpu->device, commands->pool, NULL); // and its command buffer
}

static VkCommandBuffer commands_begin(Commands *commands)
{
    const VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    VK_CHECK(vkBeginCommandBuffer(commands->buffer, &info));
    vkCmdResetQueryPool(commands->buffer, commands->stamps, 0, MAX_PASSES + 1);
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
    const VkCommandBufferSubmitInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .commandBuffer = commands->buffer,
    };
    const VkSubmitInfo2 submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &buffer,
    };
    VK_CHECK(vkResetFences(gpu->device, 1, &commands->done)); // only now is a signal sure to follow
    VK_CHECK(vkQueueSubmit2(gpu->queue, 1, &submit, commands->done));
}

static void commands_wait(const Gpu *gpu, Commands *commands)
{
    const VkResult result =
        vkWaitForFences(gpu->device, 1, &commands->done, VK_TRUE, (uint64_t)(gpu->timeout * 1e9));
    if (result == VK_TIMEOUT)
        FAIL(EXIT_RUN_FAILED, "the GPU did not finish within %g s (--timeout)", gpu->timeout);
    VK_CHECK(result);
    if (commands->stamp_count == 0) return;
    uint64_t ticks[MAX_PASSES + 1];
    VK_CHECK(vkGetQueryPoolResults(gpu->device, commands->stamps, 0, commands->stamp_count,
                                   sizeof ticks, ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT));
    for (uint32_t i = 0; i + 1 < commands->stamp_count; i++) {
        const uint64_t passed =
            (ticks[i + 1] - ticks[i]) & UINT64_MAX >> (64 - gpu->timestamp_bits);
        commands->ms[i] = (double)passed * gpu->about.limits.timestampPeriod / 1e6;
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
    const VkMemoryBarrier2 memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = before.stage,
        .srcAccessMask = before.access,
        .dstStageMask = after.stage,
        .dstAccessMask = after.access,
    };
    const VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = 1,
        .pMemoryBarriers = &memory,
    };
    vkCmdPipelineBarrier2(cmd, &dependency);
}

// ---- Resources ----------------------------------------------------------------------------------

// Shaders work in the device's own memory. The host reaches it by copying through staging memory.
enum {
    DEVICE_MEMORY = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    STAGING_MEMORY = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
};

typedef struct {
    VkDeviceMemory memory;
    VkDeviceSize size;
    VkBuffer buffer;
    void *mapped; // staging memory, as the host sees it
} Resource;

static bool no_memory(VkDeviceSize size)
{
    return REFUSE("out of device memory: cannot allocate %.1f MiB", (double)size / (1 << 20));
}

static bool memory_allocate(const Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags place,
                            VkDeviceMemory *memory)
{
    // The host reads uncached memory very slowly, so staging looks for a cached type first.
    const VkMemoryPropertyFlags cached =
        place == STAGING_MEMORY ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    const VkMemoryPropertyFlags wishes[] = {place | cached, place};
    for (uint32_t w = 0; w < LENGTH(wishes); w++) {
        for (uint32_t i = 0; i < gpu->memory.memoryTypeCount; i++) {
            const VkMemoryType type = gpu->memory.memoryTypes[i];
            // memoryTypeBits has a bit for each type that this resource may live in.
            if (!(needs.memoryTypeBits >> i & 1)) continue;
            if ((type.propertyFlags & wishes[w]) != wishes[w]) continue;
            if (needs.size > gpu->memory.memoryHeaps[type.heapIndex].size) continue;
            const VkMemoryAllocateInfo info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = needs.size,
                .memoryTypeIndex = i,
            };
            if (vkAllocateMemory(gpu->device, &info, NULL, memory) == VK_SUCCESS) return true;
        }
    }
    *memory = VK_NULL_HANDLE;
    return no_memory(needs.size);
}

// Whether or not this succeeds, resource_destroy cleans up.
static bool buffer_create(const Gpu *gpu, VkDeviceSize size, VkMemoryPropertyFlags place,
                          Resource *resource)
{
    *resource = (Resource){.size = size};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (size + 3) / 4 * 4, // fills and shaders work in whole words
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (vkCreateBuffer(gpu->device, &info, NULL, &buffer) != VK_SUCCESS) return no_memory(size);
    resource->buffer = buffer;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, resource->buffer, &needs);
    if (!memory_allocate(gpu, needs, place, &resource->memory)) return false;
    VK_CHECK(vkBindBufferMemory(gpu->device, resource->buffer, resource->memory, 0));
    if (place == STAGING_MEMORY)
        VK_CHECK(vkMapMemory(gpu->device, resource->memory, 0, size, 0, &resource->mapped));
    return true;
}

static void resource_destroy(const Gpu *gpu, const Resource *resource)
{
    vkDestroyBuffer(gpu->device, resource->buffer, NULL);
    vkFreeMemory(gpu->device, resource->memory, NULL);
}

static void resource_zero(VkCommandBuffer cmd, const Resource *resource)
{
    if (resource->buffer) vkCmdFillBuffer(cmd, resource->buffer, 0, VK_WHOLE_SIZE, 0);
}

static void resource_copy(VkCommandBuffer cmd, const Resource *from, const Resource *to)
{
    if (from->buffer && to->buffer)
        vkCmdCopyBuffer(cmd, from->buffer, to->buffer, 1, &(VkBufferCopy){.size = from->size});
}

static void resource_read_back(VkCommandBuffer cmd, const Resource *from, const Resource *staging)
{
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    resource_copy(cmd, from, staging);
    // Invariant host-barrier: the fence says that the copy is over, but only this barrier makes
    // its bytes visible to the host.
    barrier(cmd, TRANSFER_WRITE, HOST_READ);
}

// ---- Source -------------------------------------------------------------------------------------

#ifndef SHADER_ROOT
#define SHADER_ROOT "."
#endif
#ifndef SHADER_ROOT_NEAR
#define SHADER_ROOT_NEAR ".."
#endif

// A shipped shader lies near the program, or else where the build saw it.
static const char *shipped_path(const char *program, const char *name, char path[MAX_PATH_BYTES])
{
    const char *const slash = strrchr(program, '/');
    const int folder = slash ? (int)(slash + 1 - program) : 0;
    snprintf(path, MAX_PATH_BYTES, "%.*s%s/%s", folder, program, SHADER_ROOT_NEAR, name);
    if (!slash || stat(path, &(struct stat){0}) != 0)
        snprintf(path, MAX_PATH_BYTES, "%s/%s", SHADER_ROOT, name);
    return path;
}

static const char EMPTY_FILE[] = "the file is empty";

// Returns NULL, or why the file is no shader. Either way the caller frees the text.
static const char *file_read(const char *path, char **text)
{
    *text = MEMORY_CHECK(calloc(1, 1));
    struct stat about;
    if (stat(path, &about) != 0) return strerror(errno);
    if (!S_ISREG(about.st_mode))
        return S_ISDIR(about.st_mode) ? "is a folder" : "is not a plain file";
    if (about.st_size > MAX_SOURCE_BYTES) return "is too large: the limit is 4 MiB";
    FILE *const file = fopen(path, "rb");
    if (!file) return strerror(errno);
    free(*text);
    char *const bytes = *text = MEMORY_CHECK(calloc((size_t)about.st_size + 4, 1));
    const size_t size = fread(bytes, 1, (size_t)about.st_size, file);
    fclose(file);
    const bool marked = !memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2);
    if (marked ||
        (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3]))
        return "is UTF-16: save it as UTF-8";
    if (strlen(bytes) != size) return "is a binary file, not GLSL text";
    for (char *at = bytes; (at = strchr(at, '\r')); at++) // a lone CR ends a line too
        if (at[1] != '\n') *at = '\n';
    // Invariant no-bom: some editors open a file with three invisible bytes that GLSL forbids.
    if (!memcmp(bytes, "\xEF\xBB\xBF", 3)) memmove(bytes, bytes + 3, size - 2);
    return bytes[strspn(bytes, " \t\r\n")] ? NULL : EMPTY_FILE;
}

// ---- Header -------------------------------------------------------------------------------------

typedef enum { BINDING_NONE, BINDING_BUFFER } BindingKind;

// A numbered slot through which a shader reaches a resource.
typedef struct {
    BindingKind kind;
    VkDeviceSize size;
} Binding;

// ---- SPIR-V -------------------------------------------------------------------------------------

// Drivers take SPIR-V, a binary form. shaderc makes it from GLSL, here in our own process.
typedef struct {
    uint32_t *words;
    size_t count;
} Spirv;

static shaderc_compile_options_t settings_create(void)
{
    shaderc_compile_options_t settings = MEMORY_CHECK(shaderc_compile_options_initialize());
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_3);
    // Whatever the #version line says or lacks: an old one makes shaderc print its built-ins.
    shaderc_compile_options_set_forced_version_profile(settings, 460, shaderc_profile_none);
    shaderc_compile_options_set_suppress_warnings(settings);
    return settings;
}

static bool spirv_compile(const Gpu *gpu, const char *path, const char *text,
                          shaderc_compile_options_t settings, Spirv *spirv)
{
    shaderc_compilation_result_t result = MEMORY_CHECK(shaderc_compile_into_spv(
        gpu->compiler, text, strlen(text), shaderc_compute_shader, path, "main", settings));
    const bool ok =
        shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success;
    const size_t size = shaderc_result_get_length(result);
    *spirv = (Spirv){.count = size / 4};
    if (ok)
        spirv->words = memcpy(MEMORY_CHECK(malloc(size)), shaderc_result_get_bytes(result), size);
    else fputs(shaderc_result_get_error_message(result), stderr);
    shaderc_result_release(result);
    return ok;
}

// ---- Pipelines ----------------------------------------------------------------------------------

// The layout says what kind of thing is at each binding. A descriptor set says which thing.
typedef struct {
    VkDescriptorSetLayout of_set;
    VkPipelineLayout of_pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet sets[FRAMES_IN_FLIGHT];
} Layout;

static Layout layout_create(const Gpu *gpu, const Binding bindings[MAX_BINDINGS])
{
    VkDescriptorSetLayoutBinding slots[MAX_BINDINGS];
    VkDescriptorPoolSize room[MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        if (bindings[b].kind == BINDING_NONE) continue;
        const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        slots[count] =
            (VkDescriptorSetLayoutBinding){b, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        room[count++] = (VkDescriptorPoolSize){type, FRAMES_IN_FLIGHT};
    }
    Layout layout;
    const VkDescriptorSetLayoutCreateInfo of_set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots,
    };
    VK_CHECK(vkCreateDescriptorSetLayout(gpu->device, &of_set, NULL, &layout.of_set));
    const VkPipelineLayoutCreateInfo of_pipeline = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &layout.of_set,
        // Values that travel in the command buffer itself. 128 bytes fit on every device.
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 128},
    };
    VK_CHECK(vkCreatePipelineLayout(gpu->device, &of_pipeline, NULL, &layout.of_pipeline));
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = FRAMES_IN_FLIGHT,
        .poolSizeCount = count,
        .pPoolSizes = room,
    };
    VK_CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &layout.pool));
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = layout.pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout.of_set,
    };
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        VK_CHECK(vkAllocateDescriptorSets(gpu->device, &set, &layout.sets[i]));
    return layout;
}

static void layout_destroy(const Gpu *gpu, const Layout *layout)
{
    vkDestroyDescriptorPool(gpu->device, layout->pool, NULL); // and its sets
    vkDestroyPipelineLayout(gpu->device, layout->of_pipeline, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, layout->of_set, NULL);
}

// Points a set, which the GPU must be done with, at the resources, and binds it.
static void layout_bind(const Gpu *gpu, VkCommandBuffer cmd, const Layout *layout, uint32_t set,
                        const Resource resources[MAX_BINDINGS])
{
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = layout->sets[set],
            .dstBinding = b,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &(VkDescriptorBufferInfo){resources[b].buffer, 0, VK_WHOLE_SIZE},
        };
        if (resources[b].memory) vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, layout->of_pipeline, 0, 1,
                            &layout->sets[set], 0, NULL);
}

// Here the driver turns SPIR-V into the GPU's own machine code.
static bool pipeline_create(const Gpu *gpu, const Layout *layout, const Spirv *spirv,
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
        .layout = layout->of_pipeline,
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

// ---- The transpose ------------------------------------------------------------------------------

enum { TILE = 32, WARM_UP_RUNS = 4, TIMED_RUNS = 7 }; // an odd total, or in place would undo itself

typedef enum { COPY, TRANSPOSE, IN_PLACE } Task;

// All different, and none 0, so a misplaced or unwritten element cannot pass.
static uint32_t element(uint32_t index)
{
    return (index + 1) * 2654435761u;
}

static bool kernel_create(const Gpu *gpu, const Layout *layout, const char *path,
                          VkPipeline *pipeline)
{
    char *text;
    const char *const cause = file_read(path, &text);
    shaderc_compile_options_t settings = settings_create();
    Spirv spirv = {0};
    const bool ok = cause ? REFUSE("%s: %s", path, cause)
                          : spirv_compile(gpu, path, text, settings, &spirv) &&
                                pipeline_create(gpu, layout, &spirv, pipeline);
    shaderc_compile_options_release(settings);
    free(spirv.words);
    free(text);
    return ok;
}

// Runs while the GPU works. Whatever goes wrong here, the GPU is awaited before anything is freed.
static bool transpose_check(const Gpu *gpu, Commands *commands, const char *name, Task task,
                            VkExtent2D size, const uint32_t *result)
{
    const uint32_t count = size.width * size.height,
                   columns = task == COPY ? size.width : size.height;
    uint32_t *const expected = malloc(count * sizeof *expected);
    for (uint32_t i = 0; expected && i < count; i++)
        expected[i] = element(task == COPY ? i : i % columns * size.width + i / columns);
    // Invariant wait-before-free: submitted work uses its buffers until its fence signals.
    commands_wait(gpu, commands);
    if (!expected) return REFUSE("out of host memory for the CPU reference");
    uint32_t i = 0;
    while (i < count && result[i] == expected[i]) i++;
    if (i < count)
        SAY("%s: wrong at row %u, column %u: got %u, expected %u", name, i / columns, i % columns,
            result[i], expected[i]);
    free(expected);
    return i == count;
}

static int transpose_run(const Gpu *gpu, const Layout *layout, const Resource *matrices,
                         const Resource *staging, VkExtent2D size, const char *path, Task task)
{
    VkPipeline pipeline;
    if (!kernel_create(gpu, layout, path, &pipeline)) return EXIT_BAD_INPUT;
    for (uint32_t i = 0; i < size.width * size.height; i++)
        ((uint32_t *)staging->mapped)[i] = element(i);

    Commands commands = commands_create(gpu);
    VkCommandBuffer cmd = commands_begin(&commands);
    resource_copy(cmd, staging, &matrices[0]);
    resource_zero(cmd, &matrices[1]);
    // Invariant upload-barrier: without it the shader may start before the copy has ended.
    barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
    layout_bind(gpu, cmd, layout, 0, matrices);
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(cmd, layout->of_pipeline, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof size,
                       &size);
    for (uint32_t run = 1; run <= WARM_UP_RUNS + TIMED_RUNS; run++) {
        vkCmdDispatch(cmd, groups_for(size.width, TILE), groups_for(size.height, TILE), 1);
        barrier(cmd, SHADER_WRITE, SHADER_ACCESS); // the next run touches the same words
        if (run >= WARM_UP_RUNS) commands_stamp(gpu, &commands);
    }
    resource_read_back(cmd, &matrices[task == IN_PLACE ? 0 : 1], staging);
    commands_submit(gpu, &commands);

    const char *const name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const bool ok = transpose_check(gpu, &commands, name, task, size, staging->mapped);
    if (ok) {
        double total = 0; // each run reads the matrix once and writes it once
        for (uint32_t run = 0; run < TIMED_RUNS; run++) total += commands.ms[run];
        printf("%-24s ok %8.1f GB/s  ms:", name,
               total > 0 ? 2e-6 * TIMED_RUNS * (double)staging->size / total : 0);
        for (uint32_t run = 0; run < TIMED_RUNS; run++) printf(" %.4f", commands.ms[run]);
        putchar('\n');
    }
    commands_destroy(gpu, &commands);
    vkDestroyPipeline(gpu->device, pipeline, NULL);
    return ok ? EXIT_SUCCESS : EXIT_RUN_FAILED;
}

static int run(const Options *options, const Gpu *gpu)
{
    static const char *const shaders[] = {STAGE "/copy.comp", STAGE "/transpose_naive.comp",
                                          STAGE "/transpose_tiled.comp",
                                          STAGE "/transpose_in_place.comp"};
    static const Task tasks[] = {COPY, TRANSPOSE, TRANSPOSE, IN_PLACE};
    const VkExtent2D size = options->size;
    const VkDeviceSize bytes = 4 * (VkDeviceSize)size.width * size.height;
    if (bytes > gpu->about.limits.maxStorageBufferRange) {
        SAY("--size: past the device's limit of %u bytes a buffer",
            gpu->about.limits.maxStorageBufferRange);
        return EXIT_BAD_INPUT;
    }
    if (!options->shader && gpu->about.limits.maxComputeWorkGroupInvocations < 256) {
        SAY("transpose_tiled.comp needs workgroups of 256: set its ROWS to 4, and name it as "
            "SHADER");
        return EXIT_BAD_INPUT;
    }
    const Binding bindings[MAX_BINDINGS] = {{BINDING_BUFFER, bytes}, {BINDING_BUFFER, bytes}};
    const Layout layout = layout_create(gpu, bindings);
    Resource matrices[MAX_BINDINGS] = {0}, staging = {0};
    int status = buffer_create(gpu, bindings[0].size, DEVICE_MEMORY, &matrices[0]) &&
                         buffer_create(gpu, bindings[1].size, DEVICE_MEMORY, &matrices[1]) &&
                         buffer_create(gpu, bytes, STAGING_MEMORY, &staging)
                     ? EXIT_SUCCESS
                     : EXIT_RUN_FAILED;
    const uint32_t count = options->shader ? 1 : size.width == size.height ? 4 : 3;
    for (uint32_t i = 0; i < count && status == EXIT_SUCCESS; i++) {
        char shipped[MAX_PATH_BYTES];
        const char *const path =
            options->shader ? options->shader : shipped_path(options->program, shaders[i], shipped);
        status = transpose_run(gpu, &layout, matrices, &staging, size, path,
                               options->shader ? TRANSPOSE : tasks[i]);
    }
    resource_destroy(gpu, &staging);
    resource_destroy(gpu, &matrices[1]);
    resource_destroy(gpu, &matrices[0]);
    layout_destroy(gpu, &layout);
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
