// Stage 03: a storage image, its layout, and push constants.
// A shader draws one picture, which is copied back and written as a PNG.
// Each section uses only those above it. Start at Main, and follow its calls upward.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>

#include <shaderc/shaderc.h>
#include <vulkan/vulkan.h>

#include "../common/check.h"
#include "../common/output.h"
#include "../common/png_write.h"

#define STAGE "03_compute_image"
#define DEFAULT_SHADER "mandelbrot.comp"
#ifndef SHADER_ROOT
#define SHADER_ROOT "." // where the build saw the stages' folders
#endif

enum { MAX_PATH_BYTES = 4096, MAX_BINDINGS = 32, MAX_SETS = 256, MAX_STAMPS = 65 };

// ---- Options ------------------------------------------------------------------------------------

static const char HELP[] =
    "usage: 03_compute_image [--help] [SHADER] [options]\n"
    "  --device INDEX|NAME       which device (discrete, then integrated, then CPU)\n"
    "  --size WxH                the picture (1280x720)\n"
    "  --timeout S               give up on a submission after S seconds (60)\n"
    "  --capture FILE            write the picture as a PNG (capture.png)\n"
    "  --center X Y              the middle of the view, in picture heights (0 0)\n"
    "  --zoom Z                  the magnification (1)\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n";

static struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
    const char *shader, *device;
    VkExtent2D size;
    double timeout;
    const char *capture;
    double center[2], zoom;
} options = {.device = "", .size = {1280, 720}, .timeout = 60, .capture = "capture.png", .zoom = 1};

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
    const long w = strtol(as_text(flag, value), &end, 10);
    const long h = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (!*end && w >= 1 && h >= 1 && w <= 16384 && h <= 16384)
        return (VkExtent2D){(uint32_t)w, (uint32_t)h};
    FAIL(EXIT_BAD_INPUT, "%s %s: expected WxH, each from 1 to 16384", flag, value);
}

static void options_parse(char **argv)
{
    for (const char *flag; (flag = *++argv);) {
        if (!strcmp(flag, "--help")) exit(fputs(HELP, stdout) == EOF);
        else if (!strcmp(flag, "--validate")) options.validation = VALIDATE_ALWAYS;
        else if (!strcmp(flag, "--no-validate")) options.validation = VALIDATE_NEVER;
        else if (!strcmp(flag, "--device")) options.device = as_text(flag, *++argv);
        else if (!strcmp(flag, "--size")) options.size = as_size(flag, *++argv);
        else if (!strcmp(flag, "--timeout")) options.timeout = as_number(flag, *++argv, 1e-3, 1e9);
        else if (!strcmp(flag, "--capture")) options.capture = as_text(flag, *++argv);
        else if (!strcmp(flag, "--center"))
            for (int i = 0; i < 2; i++) options.center[i] = as_number(flag, *++argv, -1e30, 1e30);
        else if (!strcmp(flag, "--zoom")) options.zoom = as_number(flag, *++argv, 1e-30, 1e30);
        else if (flag[0] != '-' && !options.shader) options.shader = flag;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
}

// The stage's own shaders lie beside the program, or else in the stage's folder.
static const char *shipped_path(const char *program, const char *name)
{
    static char path[MAX_PATH_BYTES];
    const int n = strrchr(program, '/') ? (int)(strrchr(program, '/') + 1 - program) : 0;
    snprintf(path, sizeof path, "%.*s%s", n, program, name);
    if (access(path, F_OK)) snprintf(path, sizeof path, "%.*s../%s/%s", n, program, STAGE, name);
    if (access(path, F_OK)) snprintf(path, sizeof path, "%s/%s/%s", SHADER_ROOT, STAGE, name);
    return path;
}

// ---- Instance -----------------------------------------------------------------------------------

static const char *const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";
static struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice devices[32];
    uint32_t count, errors; // how many devices there are, and how many errors the layer has seen
} instance = {.count = LENGTH(instance.devices)};

// The loader does not export an extension's functions: they are looked up by name.
#define LOOK_UP(name) ((PFN_##name)vkGetInstanceProcAddr(instance.handle, #name))

// Drivers check almost nothing. The layer sits between us and the driver, and reports here.
static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    (void)types, (void)user;
    SAY("validation: %s: %s", data->pMessageIdName ? data->pMessageIdName : "", data->pMessage);
    if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) instance.errors++;
    return VK_FALSE; // let the call go ahead, as it would without the layer
}

// Turns on the layer's synchronization checks, whose switches changed their names in release 1.4.
static void validation_prepare(void)
{
    putenv("VK_LAYER_VALIDATE_SYNC=1");
    putenv("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1");
    VkLayerProperties layers[128];
    uint32_t count = LENGTH(layers);
    VK_CHECK(vkEnumerateInstanceLayerProperties(&count, layers));
    for (const VkLayerProperties *at = layers; at < layers + count; at++)
        if (!strcmp(at->layerName, VALIDATION_LAYER) && VK_API_VERSION_MINOR(at->specVersion) < 4)
            putenv(
                "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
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

// Connects to Vulkan, and lists the devices.
static void instance_create(bool validate)
{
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
    };
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &messenger : NULL, // hears the instance's own creation and destruction
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = validate ? 1 : 0,
        .ppEnabledLayerNames = &VALIDATION_LAYER,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    VkResult result = vkCreateInstance(&info, NULL, &instance.handle);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && validate) {
        SAY("no validation layer: install vulkan-validationlayers (again, if it does not load)");
        if (options.validation == VALIDATE_ALWAYS) exit(EXIT_RUN_FAILED);
        instance_create(false);
        return;
    }
    if (result == VK_SUCCESS)
        result = vkEnumeratePhysicalDevices(instance.handle, &instance.count, instance.devices);
    if (result < VK_SUCCESS || instance.count == 0)
        FAIL(EXIT_RUN_FAILED, "no Vulkan driver found: install your GPU's, or mesa's lavapipe");
    if (validate)
        VK_CHECK(LOOK_UP(vkCreateDebugUtilsMessengerEXT)(instance.handle, &messenger, NULL,
                                                         &instance.messenger));
}

// Invariant children-first: destroying a parent does not destroy what was made from it.
static void instance_destroy(void)
{
    if (instance.messenger)
        LOOK_UP(vkDestroyDebugUtilsMessengerEXT)(instance.handle, instance.messenger, NULL);
    vkDestroyInstance(instance.handle, NULL);
}

// ---- Device -------------------------------------------------------------------------------------

static struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties about;
    uint32_t family, timestamp_bits;
    VkDevice device;
    VkQueue queue;
    shaderc_compiler_t compiler; // kept, because a new one spends 150 ms on its first shader
} gpu;

// Takes the device that --device names, or else the likeliest to be fast, and one of its queues.
static void gpu_choose(void)
{
    static const int rank[] = {2, 2, 3, 2, 1}; // by type: other, integrated, discrete, virtual, CPU
    char *end;
    const unsigned long index = strtoul(options.device, &end, 10);
    const bool by_index = *options.device && !*end && index < LENGTH(instance.devices);
    for (uint32_t i = 0; i < instance.count; i++) {
        VkPhysicalDevice device = instance.devices[i];
        VkPhysicalDeviceProperties about;
        vkGetPhysicalDeviceProperties(device, &about);
        if (by_index ? i != index : !strstr(about.deviceName, options.device)) continue;
        if (about.apiVersion < VK_API_VERSION_1_3) continue;
        if (gpu.physical && rank[about.deviceType] <= rank[gpu.about.deviceType]) continue;
        VkQueueFamilyProperties families[32];
        uint32_t count = LENGTH(families);
        vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
        // The last family that fits wins. It is usually for compute alone, and the quickest at it.
        for (uint32_t family = 0; family < count; family++) {
            if (!(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) continue;
            gpu.physical = device;
            gpu.about = about;
            gpu.family = family;
            gpu.timestamp_bits = families[family].timestampValidBits;
        }
    }
    if (!gpu.physical)
        FAIL(*options.device ? EXIT_BAD_INPUT : EXIT_RUN_FAILED,
             "--device %s: none has Vulkan 1.3 and a queue for this (01_instance lists them)",
             *options.device ? options.device : "(any)");
    SAY("device: %s", gpu.about.deviceName);
}

// A feature is off unless the device is created with it. So we ask which ones it has, and hand the
// same chain back. One of them, robust access, keeps a shader's stray write inside its buffer.
static void gpu_create(void)
{
    VkPhysicalDeviceVulkan13Features v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    VkPhysicalDeviceFeatures2 v10 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v13};
    vkGetPhysicalDeviceFeatures2(gpu.physical, &v10);
    const char *const extensions[] = {"VK_KHR_portability_subset"}; // required where it is offered
    const uint32_t count = has_extension(gpu.physical, extensions[0]) ? 1 : 0;
    VK_CHECK(vkCreateDevice(gpu.physical, &(VkDeviceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &v10,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .queueFamilyIndex = gpu.family,
            .queueCount = 1,
            .pQueuePriorities = &(float){1},
        },
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    }, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, gpu.family, 0, &gpu.queue);
    gpu.compiler = MEMORY_CHECK(shaderc_compiler_initialize());
}

// ---- Commands -----------------------------------------------------------------------------------

// The GPU does nothing when we call vkCmd...: the work is recorded, submitted, and then awaited.
// This is all that one submission needs, and none of it may be touched until the fence signals.
typedef struct {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence done;
    VkDescriptorPool descriptors;
    VkQueryPool stamps; // readings of the GPU's clock
    uint32_t sets, stamp_count;
} Commands;
static Commands chores; // for small jobs, such as a copy

static Commands commands_create(void)
{
    Commands commands = {0};
    VK_CHECK(vkCreateCommandPool(gpu.device, &(VkCommandPoolCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = gpu.family,
    }, NULL, &commands.pool));
    VK_CHECK(vkAllocateCommandBuffers(gpu.device, &(VkCommandBufferAllocateInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = commands.pool,
        .commandBufferCount = 1,
    }, &commands.buffer));
    VK_CHECK(vkCreateFence(gpu.device, &(VkFenceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
        .flags = VK_FENCE_CREATE_SIGNALED_BIT, // its first use has nothing to wait for
    }, NULL, &commands.done));
    const VkDescriptorPoolSize room[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_SETS * MAX_BINDINGS},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, MAX_SETS * MAX_BINDINGS},
    };
    VK_CHECK(vkCreateDescriptorPool(gpu.device, &(VkDescriptorPoolCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = MAX_SETS, // one for each time that a kernel is bound
        .poolSizeCount = LENGTH(room),
        .pPoolSizes = room,
    }, NULL, &commands.descriptors));
    VK_CHECK(vkCreateQueryPool(gpu.device, &(VkQueryPoolCreateInfo){
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = MAX_STAMPS, // enough to time 64 spans that follow one another
    }, NULL, &commands.stamps));
    return commands;
}

static void commands_destroy(const Commands *commands)
{
    vkDestroyQueryPool(gpu.device, commands->stamps, NULL);
    vkDestroyDescriptorPool(gpu.device, commands->descriptors, NULL); // and its sets
    vkDestroyFence(gpu.device, commands->done, NULL);
    vkDestroyCommandPool(gpu.device, commands->pool, NULL); // and its command buffer
}

// A shader may loop for ever, so the wait has an end.
static void commands_wait(const Commands *commands)
{
    const uint64_t patience = (uint64_t)(options.timeout * 1e9);
    const VkResult result = vkWaitForFences(gpu.device, 1, &commands->done, VK_TRUE, patience);
    if (result == VK_TIMEOUT) FAIL(EXIT_RUN_FAILED, "the GPU did not finish within --timeout");
    VK_CHECK(result);
}

// Waits until the GPU is done with the last recording, and starts a new one in its place.
static VkCommandBuffer commands_begin(Commands *commands)
{
    commands_wait(commands);
    VK_CHECK(vkResetCommandPool(gpu.device, commands->pool, 0));
    VK_CHECK(vkResetDescriptorPool(gpu.device, commands->descriptors, 0));
    VK_CHECK(vkBeginCommandBuffer(commands->buffer, &(VkCommandBufferBeginInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    }));
    vkCmdResetQueryPool(commands->buffer, commands->stamps, 0, MAX_STAMPS);
    commands->sets = commands->stamp_count = 0;
    return commands->buffer;
}

// Only now does the GPU start. The fence will tell the host when it is done.
static void commands_submit(const Commands *commands)
{
    VK_CHECK(vkEndCommandBuffer(commands->buffer));
    VK_CHECK(vkResetFences(gpu.device, 1, &commands->done)); // only now is a signal sure to follow
    VK_CHECK(vkQueueSubmit2(gpu.queue, 1, &(VkSubmitInfo2){
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
            .commandBuffer = commands->buffer,
        },
    }, commands->done));
}

// Submits the chores, and waits for them and for all that came before.
static void chores_finish(void)
{
    commands_submit(&chores);
    commands_wait(&chores);
}

// Reads the GPU's clock once all earlier work is done. Not every queue has one.
static void commands_stamp(Commands *commands)
{
    if (gpu.timestamp_bits && commands->stamp_count < MAX_STAMPS)
        vkCmdWriteTimestamp2(commands->buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                             commands->stamps, commands->stamp_count++);
}

// The time from one stamp to the next, in a submission that has finished; 0 if there are none.
static double commands_ms(const Commands *commands, uint32_t stamp)
{
    if (stamp + 1 >= commands->stamp_count) return 0;
    uint64_t ticks[2];
    VK_CHECK(vkGetQueryPoolResults(gpu.device, commands->stamps, stamp, 2, sizeof ticks, ticks,
                                   sizeof *ticks, VK_QUERY_RESULT_64_BIT));
    const uint64_t span = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - gpu.timestamp_bits);
    return (double)span * gpu.about.limits.timestampPeriod / 1e6;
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
#define SHADER_ACCESS USE(COMPUTE_SHADER, VK_ACCESS_2_SHADER_READ_BIT | SHADER_WRITE.access)
#define ANY_ACCESS USE(ALL_COMMANDS, VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT)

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

static const VkImageLayout UNDEFINED = VK_IMAGE_LAYOUT_UNDEFINED, GENERAL = VK_IMAGE_LAYOUT_GENERAL;
static const VkClearColorValue BLACK;
static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkImageSubresourceLayers COLOR_LAYER = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

// A GPU may arrange an image's texels differently for each use, and a layout names the arrangement.
// This is a barrier that also changes the layout. From UNDEFINED, it may throw the texels away.
static void transition(VkCommandBuffer cmd, VkImage image, Use before, VkImageLayout from,
                       Use after, VkImageLayout to)
{
    vkCmdPipelineBarrier2(cmd, &(VkDependencyInfo){
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .imageMemoryBarrierCount = 1,
        .pImageMemoryBarriers = &(VkImageMemoryBarrier2){
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            .srcStageMask = before.stage,
            .srcAccessMask = before.access,
            .dstStageMask = after.stage,
            .dstAccessMask = after.access,
            .oldLayout = from,
            .newLayout = to,
            .image = image,
            .subresourceRange = WHOLE_IMAGE,
        },
    });
}

// ---- Resources ----------------------------------------------------------------------------------

// How an image stores each of its texels. Every device lets a shader write those we use.
typedef struct {
    const char *name; // as GLSL writes it
    VkFormat vulkan;
    uint32_t spirv; // SPIR-V has a number of its own for each
    VkDeviceSize bytes;
} Format;

static const Format RGBA8 = {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, 4, 4}; // bytes, seen as 0 to 1

// A resource is first described, by what stands above `memory`, and then created.
typedef struct {
    VkDeviceSize size;    // 0 where there is no resource
    const Format *format; // only an image has these two
    VkExtent2D extent;
    VkDeviceMemory memory;
    VkBuffer buffer;
    void *mapped; // where the host sees a staging buffer
    VkImage image;
    VkImageView view;
} Resource;
static Resource staging; // the buffer through which data travels to and from the host

// Shaders want the GPU's own memory, which the host may not see. So data travels by way of memory
// that the host can map. If that is coherent, neither side has to flush the host's caches.
#define DEVICE_LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define STAGING (MAPPABLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT) // uncached, the host reads slowly
#define NO_MEMORY(it) REFUSE("out of device memory for %.1f MiB", (double)(it)->size / (1 << 20))

// Takes the first type of memory that the resource may use, and that has the wanted properties.
static bool memory_allocate(Resource *it, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(gpu.physical, &has);
    for (uint32_t i = 0; i < has.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1)) continue; // a bit for each type that it may use
        if ((has.memoryTypes[i].propertyFlags & wanted) != wanted) continue;
        if (needs.size > has.memoryHeaps[has.memoryTypes[i].heapIndex].size) continue;
        const VkMemoryAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = needs.size,
            .memoryTypeIndex = i,
        };
        if (vkAllocateMemory(gpu.device, &info, NULL, &it->memory) == VK_SUCCESS) return true;
    }
    it->memory = VK_NULL_HANDLE;
    return wanted == STAGING ? memory_allocate(it, needs, MAPPABLE) : NO_MEMORY(it);
}

// A buffer describes an array, and memory holds its bytes. They are made apart, and then bound.
static bool buffer_create(Resource *it)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (it->size + 3) / 4 * 4, // the GPU works in whole words
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (vkCreateBuffer(gpu.device, &info, NULL, &it->buffer) != VK_SUCCESS) return NO_MEMORY(it);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device, it->buffer, &needs);
    if (!memory_allocate(it, needs, it == &staging ? STAGING : DEVICE_LOCAL)) return false;
    VK_CHECK(vkBindBufferMemory(gpu.device, it->buffer, it->memory, 0));
    if (it == &staging) VK_CHECK(vkMapMemory(gpu.device, it->memory, 0, info.size, 0, &it->mapped));
    return true;
}

static Resource image_describe(const Format *format, VkExtent2D extent)
{
    return (Resource){format->bytes * extent.width * extent.height, format, .extent = extent};
}

// An image is made as a buffer is, and a shader reaches it through a view.
static bool image_create(Resource *it)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = it->format->vulkan,
        .extent = {it->extent.width, it->extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL, // in the GPU's own order: only a copy gives us rows
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    if (vkCreateImage(gpu.device, &info, NULL, &it->image) != VK_SUCCESS) return NO_MEMORY(it);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu.device, it->image, &needs);
    if (!memory_allocate(it, needs, DEVICE_LOCAL)) return false;
    VK_CHECK(vkBindImageMemory(gpu.device, it->image, it->memory, 0));
    VK_CHECK(vkCreateImageView(gpu.device, &(VkImageViewCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = it->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = it->format->vulkan,
        .subresourceRange = WHOLE_IMAGE,
    }, NULL, &it->view));
    return true;
}

// Makes the described image, zeroed and ready for any use. New memory may hold anything.
static bool resource_create(Resource *it)
{
    if (!image_create(it)) return false;
    VkCommandBuffer cmd = commands_begin(&chores);
    // Invariant image-layout: an image starts UNDEFINED, and a shader may store only to GENERAL.
    // Clears and copies accept GENERAL too, so it stays there.
    transition(cmd, it->image, (Use){0}, UNDEFINED, TRANSFER_WRITE, GENERAL);
    vkCmdClearColorImage(cmd, it->image, GENERAL, &BLACK, 1, &WHOLE_IMAGE);
    barrier(cmd, TRANSFER_WRITE, ANY_ACCESS);
    chores_finish();
    return true;
}

// This also cleans up after a creation that failed halfway, since a null handle is passed over.
static void resource_destroy(const Resource *it)
{
    vkDestroyImageView(gpu.device, it->view, NULL);
    vkDestroyImage(gpu.device, it->image, NULL);
    vkDestroyBuffer(gpu.device, it->buffer, NULL);
    vkFreeMemory(gpu.device, it->memory, NULL);
}

// Begins a chore, with a staging buffer that has room for a copy of the resource.
static VkCommandBuffer transfer_begin(const Resource *it)
{
    VkCommandBuffer cmd = commands_begin(&chores); // which waits for the last copy to end
    if (staging.size >= it->size) return cmd;
    resource_destroy(&staging);
    staging = (Resource){.size = it->size};
    if (!buffer_create(&staging)) exit(EXIT_RUN_FAILED);
    return cmd;
}

// A copy between an image and a buffer also turns the GPU's order of texels into plain rows.
#define ROWS(it)                                           \
    (&(VkBufferImageCopy){.imageSubresource = COLOR_LAYER, \
                          .imageExtent = {(it)->extent.width, (it)->extent.height, 1}})

// Returns a resource's bytes as all submitted work leaves them. They last until the next transfer.
static const void *resource_download(const Resource *it)
{
    VkCommandBuffer cmd = transfer_begin(it);
    barrier(cmd, ANY_ACCESS, TRANSFER_READ);
    vkCmdCopyImageToBuffer(cmd, it->image, GENERAL, staging.buffer, 1, ROWS(it));
    // Invariant host-barrier: the fence says that the copy is over, but only this makes it visible.
    barrier(cmd, TRANSFER_WRITE, HOST_READ);
    chores_finish();
    return staging.mapped;
}

static bool image_save(const Resource *it, const char *path)
{
    if (!png_write(path, resource_download(it), it->extent.width, it->extent.height)) return false;
    SAY("wrote %s", path);
    return true;
}

// ---- SPIR-V -------------------------------------------------------------------------------------

// Reads a shader's text, which the caller frees. Returns NULL, or why the file is no shader.
static const char *file_read(const char *path, char **text)
{
    struct stat about;
    if (stat(path, &about) != 0) return strerror(errno);
    if (!S_ISREG(about.st_mode)) return "is a folder, or else not a plain file";
    if (about.st_size > 4 << 20) return "is too large: the limit is 4 MiB";
    FILE *const file = fopen(path, "rb");
    if (!file) return strerror(errno);
    char *const bytes = *text = MEMORY_CHECK(calloc((size_t)about.st_size + 1, 1));
    const size_t size = fread(bytes, 1, (size_t)about.st_size, file);
    fclose(file);
    if (strlen(bytes) != size) return "is UTF-16 or binary: save it as UTF-8 text";
    // Invariant no-bom: some editors open a file with three invisible bytes that GLSL forbids.
    if (!strncmp(bytes, "\xEF\xBB\xBF", 3)) memmove(bytes, bytes + 3, size - 2);
    for (char *at = bytes; *at; at++) {
        if (at[0] == '\r' && at[1] != '\n') *at = '\n';       // a lone CR ends a line too
        if (!strncmp(at, "#version", 8)) at[0] = at[1] = '/'; // we take every file as GLSL 4.60
    }
    return bytes[strspn(bytes, " \t\r\n")] ? NULL : "the file is empty";
}

// Drivers take a shader as SPIR-V, a binary form of 32-bit words. shaderc makes it from GLSL.
typedef struct {
    const uint32_t *words, *end; // the same, after an error
    shaderc_compilation_result_t owner;
} Spirv;

static Spirv shader_compile(const char *path, const char *text)
{
    shaderc_compile_options_t settings = MEMORY_CHECK(shaderc_compile_options_initialize());
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan, VK_API_VERSION_1_3);
    shaderc_compile_options_set_forced_version_profile(settings, 460, shaderc_profile_none);
    shaderc_compilation_result_t result = MEMORY_CHECK(shaderc_compile_into_spv(
        gpu.compiler, text, strlen(text), shaderc_compute_shader, path, "main", settings));
    fputs(shaderc_result_get_error_message(result), stderr);
    shaderc_compile_options_release(settings);
    const uint32_t *const words = (const uint32_t *)shaderc_result_get_bytes(result);
    return (Spirv){words, words ? words + shaderc_result_get_length(result) / 4 : NULL, result};
}

// After five words come the instructions. The first word of each holds its length and its opcode.
#define OPCODE(op) (*(op) % 0x10000)

// Most instructions define a numbered thing, an id, to which others refer. This finds the one that
// has this opcode, and this id as word `place`. If none has, it gives zeros.
static const uint32_t *spirv_find(Spirv spirv, uint32_t opcode, uint32_t place, uint32_t id)
{
    static const uint32_t none[9];
    for (const uint32_t *op = spirv.words + 5; op < spirv.end; op += *op >> 16)
        if (OPCODE(op) == opcode && op[place] == id) return op;
    return none;
}

// Reads the workgroup's size, which stands as three numbers or as the ids of three constants.
static bool workgroup_read(const char *path, Spirv spirv, uint32_t size[3])
{
    enum { OP_MODE = 16, OP_MODE_ID = 331, OP_CONSTANT = 43, OP_SPEC_CONSTANT = 50 };
    enum { LOCAL_SIZE = 17, LOCAL_SIZE_ID = 38 };
    const uint32_t *const ids = spirv_find(spirv, OP_MODE_ID, 2, LOCAL_SIZE_ID);
    const uint32_t most = gpu.about.limits.maxComputeWorkGroupInvocations;
    for (uint32_t i = 0; i < 3; i++) // only one of the terms is found, and the others are 0
        size[i] = spirv_find(spirv, OP_MODE, 2, LOCAL_SIZE)[3 + i] +
                  spirv_find(spirv, OP_CONSTANT, 2, ids[3 + i])[3] +
                  spirv_find(spirv, OP_SPEC_CONSTANT, 2, ids[3 + i])[3];
    bool fits = (double)size[0] * size[1] * size[2] <= most;
    for (uint32_t i = 0; i < 3; i++) fits &= size[i] <= gpu.about.limits.maxComputeWorkGroupSize[i];
    return fits || REFUSE("%s: a workgroup of %ux%ux%u is past the device's limits (%u in all)",
                          path, size[0], size[1], size[2], most);
}

// Whether a variable is a storage buffer or, given a format, a plain storage image that has it.
static bool variable_is(Spirv spirv, uint32_t id, const Format *format)
{
    enum { OP_FLOAT = 22, OP_IMAGE = 25, OP_STRUCT = 30, OP_POINTER = 32, OP_VARIABLE = 59 };
    enum { IN_STORAGE_BUFFER = 12, TWO_DIMENSIONS = 1, FOR_STORAGE = 2 };
    const uint32_t *const variable = spirv_find(spirv, OP_VARIABLE, 2, id);
    const uint32_t type = spirv_find(spirv, OP_POINTER, 1, variable[1])[3];
    if (!format) return variable[3] == IN_STORAGE_BUFFER && *spirv_find(spirv, OP_STRUCT, 1, type);
    // An image type has its texel in word 2, its dimensions in 3, its use in 7, its format in 8.
    const uint32_t *const image = spirv_find(spirv, OP_IMAGE, 1, type);
    const bool layered = image[5] || image[6], floats = *spirv_find(spirv, OP_FLOAT, 1, image[2]);
    if (image[3] != TWO_DIMENSIONS || image[7] != FOR_STORAGE || layered) return false;
    return image[8] ? image[8] == format->spirv : floats; // a shader need not name the format
}

// A binding is a numbered slot through which a shader reaches a resource. A driver trusts us, and
// may crash if the shader asks for what is not there. So we compare each with what we have.
static bool bindings_check(const char *path, Spirv spirv, const Resource *resources)
{
    enum { OP_DECORATE = 71, BINDING = 33, SET = 34 };
    for (const uint32_t *op = spirv.words + 5; op < spirv.end; op += *op >> 16) {
        if (OPCODE(op) != OP_DECORATE) continue;
        if (op[2] == SET && op[3]) return REFUSE("%s: uses set %u; only set 0 exists", path, op[3]);
        if (op[2] == BINDING && (op[3] >= MAX_BINDINGS || !resources[op[3]].size))
            return REFUSE("%s: uses binding %u, which nothing provides", path, op[3]);
        const Format *const format = op[2] == BINDING ? resources[op[3]].format : NULL;
        if (op[2] == BINDING && !variable_is(spirv, op[1], format))
            return REFUSE("%s: declares the wrong kind: binding %u is %s %s", path, op[3],
                          format ? "an" : "a", format ? format->name : "storage buffer");
    }
    return true;
}

// ---- Kernels ------------------------------------------------------------------------------------

// The pipeline is the shader as the GPU's machine code. The layouts say what it may reach.
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    uint32_t local_size[3];
} Kernel;

static VkDescriptorType descriptor_type(const Resource *it)
{
    return it->format ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static bool pipeline_create(Spirv spirv, const Resource *resources, Kernel *kernel)
{
    VkDescriptorSetLayoutBinding slots[MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (resources[b].size)
            slots[count++] = (VkDescriptorSetLayoutBinding){b, descriptor_type(&resources[b]), 1,
                                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VK_CHECK(vkCreateDescriptorSetLayout(gpu.device, &(VkDescriptorSetLayoutCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots,
    }, NULL, &kernel->set_layout));
    VK_CHECK(vkCreatePipelineLayout(gpu.device, &(VkPipelineLayoutCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &kernel->set_layout,
        .pushConstantRangeCount = 1, // values sent with the commands: 128 bytes fit on any device
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 128},
    }, NULL, &kernel->layout));
    VkShaderModule module;
    VK_CHECK(vkCreateShaderModule(gpu.device, &(VkShaderModuleCreateInfo){
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = 4 * (size_t)(spirv.end - spirv.words),
        .pCode = spirv.words,
    }, NULL, &module));
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = module,
        .stage.pName = "main",
        .layout = kernel->layout,
    };
    const VkResult result = vkCreateComputePipelines(gpu.device, 0, 1, &info, 0, &kernel->pipeline);
    vkDestroyShaderModule(gpu.device, module, NULL);
    return result == VK_SUCCESS || REFUSE("the driver refused the shader: %s", result_text(result));
}

// From GLSL to a kernel that works on resources like these, which are listed by binding.
static bool kernel_create(const char *path, const Resource resources[MAX_BINDINGS], Kernel *kernel)
{
    char *text = NULL;
    const char *const problem = file_read(path, &text);
    if (problem || !text) FAIL(EXIT_BAD_INPUT, "%s: %s", path, problem);
    const Spirv spirv = shader_compile(path, text);
    free(text);
    bool ok = spirv.words != spirv.end && bindings_check(path, spirv, resources);
    ok = ok && workgroup_read(path, spirv, kernel->local_size);
    ok = ok && pipeline_create(spirv, resources, kernel);
    shaderc_result_release(spirv.owner);
    return ok;
}

static void kernel_destroy(const Kernel *kernel)
{
    vkDestroyPipeline(gpu.device, kernel->pipeline, NULL);
    vkDestroyPipelineLayout(gpu.device, kernel->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu.device, kernel->set_layout, NULL);
}

// Chooses the kernel for the dispatches that follow. A descriptor set says which resource is at
// each binding. The GPU reads the set only when it runs, so each call fills a new one.
static void kernel_bind(Commands *commands, const Kernel *kernel, const Resource *resources)
{
    if (commands->sets++ == MAX_SETS) FAIL(EXIT_RUN_FAILED, "submit sooner, or raise MAX_SETS");
    VkDescriptorSet set;
    VK_CHECK(vkAllocateDescriptorSets(gpu.device, &(VkDescriptorSetAllocateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = commands->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts = &kernel->set_layout,
    }, &set));
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = b,
            .descriptorCount = 1,
            .descriptorType = descriptor_type(&resources[b]),
            .pBufferInfo = &(VkDescriptorBufferInfo){resources[b].buffer, 0, VK_WHOLE_SIZE},
            .pImageInfo = &(VkDescriptorImageInfo){0, resources[b].view, GENERAL},
        };
        if (resources[b].size) vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
    }
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindDescriptorSets(commands->buffer, compute, kernel->layout, 0, 1, &set, 0, NULL);
    vkCmdBindPipeline(commands->buffer, compute, kernel->pipeline);
}

// Rounds up: the last workgroup may hang over the edge, and the shader guards against that.
static uint32_t groups_for(uint32_t invocations, uint32_t group_size)
{
    return invocations / group_size + (invocations % group_size != 0);
}

// ---- Push constants -----------------------------------------------------------------------------

// A few values travel with the commands themselves. A shader declares as much of this block as it
// uses. Its layout is fixed from here on, and the fields that a stage has no use for stay zero.
typedef struct {
    float resolution[2], mouse[2], center[2], zoom, time, delta_time;
    uint32_t frame, particle_count;
    float fov_scale, camera[4][4];
    uint32_t sample_index, round;
    float center_low[2]; // what `center` lost when it was rounded to floats
} Push;

// C and GLSL lay the block out separately, and nothing but the offsets ties the two together.
_Static_assert(offsetof(Push, camera) == 48, "a vec4 aligns to 16 bytes");
_Static_assert(sizeof(Push) == 128, "Vulkan guarantees 128 bytes of push constants");

// Fills in what a still picture needs. `center_low` is what rounding the centre to floats loses.
static Push push_create(VkExtent2D size, const double center[2], double zoom)
{
    Push push = {
        .resolution = {(float)size.width, (float)size.height},
        .center = {(float)center[0], (float)center[1]},
        .zoom = (float)zoom,
    };
    // Through a volatile, or an optimiser may skip the rounding that is being measured.
    const volatile float *const rounded = push.center;
    for (int i = 0; i < 2; i++) push.center_low[i] = (float)(center[i] - rounded[i]);
    return push;
}

// ---- Main ---------------------------------------------------------------------------------------

// One invocation colours one pixel of the target, which is the image at binding 0.
static void draw(const Kernel *kernel, const Resource *resources)
{
    const VkExtent2D size = options.size;
    const Push push = push_create(size, options.center, options.zoom);
    const uint32_t *const group = kernel->local_size;
    VkCommandBuffer cmd = commands_begin(&chores);
    kernel_bind(&chores, kernel, resources);
    vkCmdPushConstants(cmd, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
    commands_stamp(&chores);
    vkCmdDispatch(cmd, groups_for(size.width, group[0]), groups_for(size.height, group[1]), 1);
    commands_stamp(&chores);
    chores_finish();
    printf("pixel: %.3f ms\n", commands_ms(&chores, 0));
}

static int run(const char *program)
{
    if (!options.shader) options.shader = shipped_path(program, DEFAULT_SHADER);
    const uint32_t side = gpu.about.limits.maxImageDimension2D;
    if (options.size.width > side || options.size.height > side)
        FAIL(EXIT_BAD_INPUT, "--size: the device's limit is %u a side", side);
    Resource resources[MAX_BINDINGS] = {0};
    resources[0] = image_describe(&RGBA8, options.size);
    Kernel kernel;
    if (!kernel_create(options.shader, resources, &kernel)) exit(EXIT_BAD_INPUT);
    if (!resource_create(&resources[0])) exit(EXIT_RUN_FAILED);
    draw(&kernel, resources);
    const bool ok = image_save(&resources[0], options.capture);
    kernel_destroy(&kernel);
    resource_destroy(&resources[0]);
    return ok ? EXIT_SUCCESS : EXIT_RUN_FAILED;
}

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    options_parse(argv);
    // A file that cannot be written should cost a second, and not the whole run.
    if (!output_probe(options.capture)) return EXIT_RUN_FAILED;
    validation_prepare();
    instance_create(options.validation != VALIDATE_NEVER);
    gpu_choose();
    gpu_create();
    chores = commands_create();
    const int status = run(argv[0]);
    resource_destroy(&staging);
    commands_destroy(&chores);
    shaderc_compiler_release(gpu.compiler);
    vkDestroyDevice(gpu.device, NULL);
    instance_destroy();
    return instance.errors ? EXIT_RUN_FAILED : status;
}
