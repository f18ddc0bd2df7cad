// Stage 03: a storage image, its layout, and push constants.
// It runs a shader once a pixel, reads the picture back and writes a PNG.
//
// Contents. Start at Main, and follow its calls upward.
//   Options           what the command line asks for
//   Bindings          the kinds of resource that a shader can reach
//   Push constants    the values that travel with each dispatch
//   Entry points      what the lesson calls below the divider
//   Instance          the connection to Vulkan, and the validation layer
//   Device            one GPU and its queue
//   Commands          recording, submitting, waiting, and barriers
//   Resources         memory, and what lives in it
//   Pipelines         a shader as machine code, and the descriptors that feed it
//   State             one shader's resources
//   Job               a shader that is ready to run
//   Passes            recording the dispatches
//   Output            reading results back
//   Main              the order of it all
// Below the divider that follows Main is plumbing. It calls no Vulkan, and you can skip it.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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
#define DEFAULT_SHADER STAGE "/mandelbrot.comp"

enum { MAX_PATH_BYTES = 4096, MAX_BINDINGS = 32 };
enum { MAX_STAMPS = 65 }; // enough timestamps to time 64 dispatches

// ---- Options ------------------------------------------------------------------------------------

typedef struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
    const char *program, *shader, *device;
    VkExtent2D size;
    double timeout;
    const char *capture;
    double center[2], zoom;
} Options;

// ---- Bindings -----------------------------------------------------------------------------------

// A binding is a numbered slot through which a shader reaches a resource of one of these kinds.
typedef enum {
    UNUSED,
    STAGING_BUFFER, // never at a binding: the host can map it, to copy to and from the others
    STORAGE_BUFFER, // an array that shaders read and write
    STORAGE_IMAGE,  // a grid of texels that shaders read and write
} Kind;

// ---- Push constants -----------------------------------------------------------------------------

// The same block in every stage from here on. A shader declares as much of it as it uses.
typedef struct {
    float resolution[2], mouse[2], center[2], zoom, time, delta_time;
    uint32_t frame, particle_count;
    float fov_scale, camera[4][4]; // position, right, up, forward
    uint32_t sample_index, round;
    float center_low[2];
} Push;

// C and GLSL lay the block out separately, and nothing but these offsets ties the two together.
#define PINNED(field, offset) _Static_assert(offsetof(Push, field) == (offset), #field " has moved")
PINNED(resolution, 0);
PINNED(mouse, 8);
PINNED(center, 16);
PINNED(zoom, 24);
PINNED(time, 28);
PINNED(delta_time, 32);
PINNED(frame, 36);
PINNED(particle_count, 40);
PINNED(fov_scale, 44);
PINNED(camera, 48);
PINNED(sample_index, 112);
PINNED(round, 116);
PINNED(center_low, 120);
_Static_assert(sizeof(Push) == 128, "Vulkan guarantees 128 bytes of push constants");

// Fills in what a still picture needs. The other fields stay zero.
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
// Gets the process ready, and makes sure that every file that the options name can be written.
static bool process_prepare(const Options *options);
// Reads a GLSL file and compiles it. The caller frees the words.
static bool shader_compile(const Gpu *gpu, const char *path, Spirv *spirv);
// The workgroup size that a shader declares.
static void spirv_local_size(const Spirv *spirv, uint32_t size[3]);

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
        .robustImageAccess = VK_TRUE,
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
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, MAX_BINDINGS},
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

// For work that happens once: submits it, waits for it and all before it, and destroys it.
static void commands_finish(const Gpu *gpu, Commands *commands)
{
    commands_submit(gpu, commands);
    commands_wait(gpu, commands);
    commands_destroy(gpu, commands);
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
#define NO_USE ((Use){VK_PIPELINE_STAGE_2_NONE, VK_ACCESS_2_NONE})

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

static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkImageSubresourceLayers COLOR_LAYER = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

// A barrier that also rearranges an image's texels for their next use. From UNDEFINED, it may
// throw them away.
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

// A resource is first described, by the fields above `memory`, and then created.
typedef struct Resource {
    Kind kind;
    VkDeviceSize size;
    VkFormat format; // an image's
    VkExtent2D extent;
    VkDeviceMemory memory;
    VkBuffer buffer;
    void *mapped; // where the host sees a staging buffer
    VkImage image;
    VkImageView view;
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

static bool image_create(const Gpu *gpu, Resource *resource)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = resource->format,
        .extent = {resource->extent.width, resource->extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL, // in the GPU's own order: only a copy gives us rows
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VkImage image;
    if (vkCreateImage(gpu->device, &info, NULL, &image) != VK_SUCCESS)
        return NO_MEMORY(resource->size);
    resource->image = image;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image, &needs);
    if (!memory_allocate(gpu, needs, resource)) return false;
    VK_CHECK(vkBindImageMemory(gpu->device, image, resource->memory, 0));
    VK_CHECK(vkCreateImageView(gpu->device, &(VkImageViewCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = resource->format,
        .subresourceRange = WHOLE_IMAGE,
    }, NULL, &resource->view));
    return true;
}

static void resource_destroy(const Gpu *gpu, const Resource *resource)
{
    vkDestroyImageView(gpu->device, resource->view, NULL);
    vkDestroyImage(gpu->device, resource->image, NULL);
    vkDestroyBuffer(gpu->device, resource->buffer, NULL);
    vkFreeMemory(gpu->device, resource->memory, NULL);
}

static void resource_zero(VkCommandBuffer cmd, const Resource *resource)
{
    if (resource->image)
        vkCmdClearColorImage(cmd, resource->image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0},
                             1, &WHOLE_IMAGE);
}

static void resource_copy(VkCommandBuffer cmd, const Resource *from, const Resource *to)
{
    const VkExtent2D size = from->extent;
    const VkBufferImageCopy rows = {
        .imageSubresource = COLOR_LAYER,
        .imageExtent = {size.width, size.height, 1},
    };
    if (from->image)
        vkCmdCopyImageToBuffer(cmd, from->image, VK_IMAGE_LAYOUT_GENERAL, to->buffer, 1, &rows);
}

// Brings a resource's bytes to a new staging buffer, which the caller destroys.
static bool resource_download(const Gpu *gpu, const Resource *from, Resource *staging)
{
    *staging = (Resource){.kind = STAGING_BUFFER, .size = from->size};
    if (!buffer_create(gpu, staging)) return false;
    Commands commands = commands_create(gpu);
    VkCommandBuffer cmd = commands_begin(&commands);
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    resource_copy(cmd, from, staging);
    // Invariant host-barrier: the fence says that the copy is over, but only this makes it visible.
    barrier(cmd, TRANSFER_WRITE, HOST_READ);
    commands_finish(gpu, &commands);
    return true;
}

// ---- Pipelines ----------------------------------------------------------------------------------

// The layout says what kind of resource is at each binding, and the pipeline is the shader as the
// GPU's machine code.
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    uint32_t local_size[3];
} Program;

static const VkDescriptorType DESCRIPTOR_TYPES[] = {
    [STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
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
            .pImageInfo = &(VkDescriptorImageInfo){0, resources[b].view, VK_IMAGE_LAYOUT_GENERAL},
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
    spirv_local_size(&spirv, program->local_size);
    free(spirv.words);
    return ok;
}

// ---- State --------------------------------------------------------------------------------------

// A shader's resources, by binding. The one at binding 0 is the target, which it draws on.
typedef struct {
    VkExtent2D size;
    Resource resources[MAX_BINDINGS];
} State;

static State state_describe(VkExtent2D size)
{
    const Resource target = {
        .kind = STORAGE_IMAGE,
        .size = 4 * (VkDeviceSize)size.width * size.height,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = size,
    };
    return (State){size, {[0] = target}};
}

// Makes what is described, zeroed. Whether or not this succeeds, state_destroy cleans up.
static bool state_create(const Gpu *gpu, State *state)
{
    Commands commands = commands_create(gpu);
    VkCommandBuffer cmd = commands_begin(&commands);
    bool ok = true;
    for (uint32_t b = 0; b < LENGTH(state->resources); b++) {
        Resource *const resource = &state->resources[b];
        if (resource->size == 0) continue;
        ok = resource->kind == STORAGE_IMAGE ? image_create(gpu, resource)
                                             : buffer_create(gpu, resource);
        if (!ok) break;
        // Invariant image-layout: an image starts UNDEFINED, and a shader may store only to
        // GENERAL. Copies and blits accept GENERAL too, so it stays there.
        if (resource->image)
            transition(cmd, resource->image, NO_USE, VK_IMAGE_LAYOUT_UNDEFINED, TRANSFER_WRITE,
                       VK_IMAGE_LAYOUT_GENERAL);
        resource_zero(cmd, resource);
    }
    barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
    barrier(cmd, TRANSFER_WRITE, TRANSFER_READ); // a target that no shader drew on may be read
    commands_finish(gpu, &commands);
    return ok;
}

static void state_destroy(const Gpu *gpu, const State *state)
{
    for (uint32_t b = 0; b < LENGTH(state->resources); b++)
        resource_destroy(gpu, &state->resources[b]);
}

static bool size_fits(const Gpu *gpu, VkExtent2D size)
{
    const uint32_t side = gpu->about.limits.maxImageDimension2D;
    return (size.width <= side && size.height <= side) ||
           REFUSE("--size %ux%u: the device's limit is %u a side", size.width, size.height, side);
}

// ---- Job ----------------------------------------------------------------------------------------

// A shader, ready to run.
typedef struct Job {
    State state;
    Program program;
} Job;

// ---- Passes -------------------------------------------------------------------------------------

static void pass_record(VkCommandBuffer cmd, const Job *job, Push push)
{
    const VkExtent2D threads = job->state.size;
    const uint32_t *const group = job->program.local_size;
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, job->program.pipeline);
    vkCmdPushConstants(cmd, job->program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push,
                       &push);
    vkCmdDispatch(cmd, groups_for(threads.width, group[0]), groups_for(threads.height, group[1]),
                  1);
}

// Records one frame's dispatch, between two timestamps.
static void job_record(const Gpu *gpu, Commands *commands, Push push, Job *job)
{
    VkCommandBuffer cmd = commands_begin(commands);
    program_bind(gpu, commands, &job->program, job->state.resources);
    commands_stamp(gpu, commands);
    pass_record(cmd, job, push);
    commands_stamp(gpu, commands);
}

// ---- Output -------------------------------------------------------------------------------------

static bool picture_save(const Gpu *gpu, const Job *job, const char *path)
{
    const Resource *const target = &job->state.resources[0];
    Resource staging;
    const bool ok = resource_download(gpu, target, &staging) &&
                    png_write(path, staging.mapped, target->extent.width, target->extent.height);
    resource_destroy(gpu, &staging);
    if (ok) SAY("wrote %s", path);
    return ok;
}

// ---- Main ---------------------------------------------------------------------------------------

static bool draw(const Options *options, const Gpu *gpu, Job *job)
{
    Commands commands = commands_create(gpu);
    job_record(gpu, &commands, push_create(options->size, options->center, options->zoom), job);
    commands_finish(gpu, &commands);
    printf("pixel: %.3f ms\n", commands.ms[0]);
    return picture_save(gpu, job, options->capture);
}

static int run(const Options *options, const Gpu *gpu)
{
    char shipped[MAX_PATH_BYTES];
    const char *const path =
        options->shader ? options->shader : shipped_path(options->program, DEFAULT_SHADER, shipped);
    if (!size_fits(gpu, options->size)) return EXIT_BAD_INPUT;
    Job job = {.state = state_describe(options->size)};
    const bool made = state_create(gpu, &job.state);
    int status = made ? EXIT_BAD_INPUT : EXIT_RUN_FAILED; // until the shader has loaded
    job.program = program_create(gpu, job.state.resources);
    if (made && program_compile(gpu, path, &job.program))
        status = draw(options, gpu, &job) ? EXIT_SUCCESS : EXIT_RUN_FAILED;
    program_destroy(gpu, &job.program);
    state_destroy(gpu, &job.state);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    const Options options = options_parse(argv);
    if (!process_prepare(&options)) return EXIT_RUN_FAILED;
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
    "usage: 03_compute_image [SHADER] [options]\n"
    "  --device INDEX|NAME       which device (discrete, then integrated, then CPU)\n"
    "  --size WxH                the picture (1280x720)\n"
    "  --timeout S               give up on a submission after S seconds (60)\n"
    "  --capture FILE            write the picture as a PNG (capture.png)\n"
    "  --center X Y              the middle of the view, in picture heights (0 0)\n"
    "  --zoom Z                  the magnification (1)\n"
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
    Options options = {.program = argv[0], .size = {1280, 720}, .timeout = 60, .zoom = 1};
    for (const char *flag; (flag = *++argv);) {
        if (!strcmp(flag, "--help")) help();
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
    if (!options.capture) options.capture = "capture.png";
    return options;
}

// ---- Process ------------------------------------------------------------------------------------

static bool process_prepare(const Options *options)
{
#ifndef _WIN32
    // Nobody may be listening, and that must not cost the result. A closed stream gets a stand-in,
    // or the next file to be opened would take its number and receive our messages.
    signal(SIGPIPE, SIG_IGN);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
#endif
    // A path that cannot be written should cost a second, not the night's run.
    bool ok = !options->capture || output_probe(options->capture);
    return ok;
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

// ---- SPIR-V -------------------------------------------------------------------------------------

// A module is five words and then instructions. Each opens with its length and its opcode, and
// most define a numbered thing, an id, that later ones refer to.
enum {
    OP_EXECUTION_MODE = 16,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_EXECUTION_MODE_ID = 331
};
enum { FIRST_INSTRUCTION = 5, LOCAL_SIZE = 17, LOCAL_SIZE_ID = 38 };

// The first operands are copied and padded with zeros, so that a short instruction is safe to read.
// Which member of the union names them depends on the opcode.
typedef struct {
    uint32_t opcode, operand_count;
    const uint32_t *operands;
    union {
        uint32_t first[9];
        struct {
            uint32_t entry_point, mode, size[3];
        } execution;
        struct {
            uint32_t type, id, value;
        } constant;
    };
} Instruction;

static bool spirv_next(const Spirv *spirv, size_t *at, Instruction *op)
{
    const uint32_t length = *at < spirv->count ? spirv->words[*at] >> 16 : 0;
    if (length == 0 || length > spirv->count - *at) return false;
    *op = (Instruction){spirv->words[*at] & 0xFFFF, length - 1, .operands = spirv->words + *at + 1};
    for (uint32_t i = 0; i < op->operand_count && i < LENGTH(op->first); i++)
        op->first[i] = op->operands[i];
    *at += length;
    return true;
}

// The workgroup size stands either as three numbers or as the ids of three constants.
static void spirv_local_size(const Spirv *spirv, uint32_t size[3])
{
    uint32_t ids[3] = {0};
    size[0] = size[1] = size[2] = 1;
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION; spirv_next(spirv, &at, &op);) {
        const bool constant = op.opcode == OP_CONSTANT || op.opcode == OP_SPEC_CONSTANT;
        for (uint32_t i = 0; i < 3; i++) {
            if (op.opcode == OP_EXECUTION_MODE && op.execution.mode == LOCAL_SIZE)
                size[i] = op.execution.size[i];
            if (op.opcode == OP_EXECUTION_MODE_ID && op.execution.mode == LOCAL_SIZE_ID)
                ids[i] = op.execution.size[i];
            if (constant && op.constant.id == ids[i]) size[i] = op.constant.value;
        }
    }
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
