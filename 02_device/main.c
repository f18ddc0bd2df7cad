// Stage 02: a device, buffers, a kernel and the commands that run it.
// It transposes a matrix on the GPU, checks every element against the CPU, and times it.
// A comment that opens with "Invariant" gives a rule, which `make break-NAME` breaks on purpose.
// Each section uses only those above it. Start at Main, and follow its calls upward.
#define _XOPEN_SOURCE 700

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include <shaderc/shaderc.h>
#include <vulkan/vulkan.h>

#include "../common/check.h"

#define STAGE "02_device"
#ifndef SHADER_ROOT
#define SHADER_ROOT "." // where the build saw the stages' folders
#endif

enum { MAX_PATH_BYTES = 4096, MAX_BINDINGS = 32, MAX_SETS = 256, MAX_TIMESTAMPS = 65 };

// ---- Options ------------------------------------------------------------------------------------

static const char HELP[] =
    "usage: " STAGE
    " [options]\n"
    "  --help                    print this\n"
    "  SHADER                    the file to run, in place of the stage's own\n"
    "  --device INDEX|NAME       which device (discrete, then integrated, then CPU)\n"
    "  --size WxH                the matrix (1024x1024)\n"
    "  --timeout S               give up on a submission after S seconds (60)\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n";

static struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
    const char *shader, *device;
    VkExtent2D size;
    double timeout;
} options = {
    .shader = "",
    .device = "",
    .size = {1024, 1024},
    .timeout = 60,
};

static char **arguments; // those that are still to be read; a null pointer follows the last

static const char *argument_take(void)
{
    const char *const argument = *arguments;
    arguments++;
    return argument;
}

static bool same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Each of these reads the value that follows an option, or ends the run.
static const char *take_text(const char *flag)
{
    const char *const value = argument_take();
    if (value && *value && !starts_with(value, "--")) return value;
    FAIL(EXIT_BAD_INPUT, "%s needs a value (see --help)", flag);
}

static double take_number(const char *flag, double low, double high)
{
    const char *const value = take_text(flag);
    char *end;
    const double number = strtod(value, &end);
    if (!*end && number >= low && number <= high) return number; // NaN fails both comparisons
    FAIL(EXIT_BAD_INPUT, "%s %s: expected a number from %.10g to %.10g", flag, value, low, high);
}

static VkExtent2D take_size(const char *flag)
{
    const char *const value = take_text(flag);
    char *end;
    const long width = strtol(value, &end, 10);
    long height = 0;
    if (*end == 'x') height = strtol(end + 1, &end, 10);

    if (*end || width < 1 || height < 1 || width > 16384 || height > 16384)
        FAIL(EXIT_BAD_INPUT, "%s %s: expected WxH, each from 1 to 16384", flag, value);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static void help_exit(void)
{
    fputs(HELP, stdout);
    exit(EXIT_SUCCESS);
}

static void option_obey(const char *flag)
{
    if (same_text(flag, "--help")) help_exit();
    else if (same_text(flag, "--validate")) options.validation = VALIDATE_ALWAYS;
    else if (same_text(flag, "--no-validate")) options.validation = VALIDATE_NEVER;
    else if (same_text(flag, "--device")) options.device = take_text(flag);
    else if (same_text(flag, "--size")) options.size = take_size(flag);
    else if (same_text(flag, "--timeout")) options.timeout = take_number(flag, 1e-3, 1e9);
    else if (flag[0] != '-' && !*options.shader) options.shader = flag;
    else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
}

static void options_parse(char **argv)
{
    arguments = argv + 1;
    while (*arguments) option_obey(argument_take());
}

// The length of the folder that opens a path, with its last slash.
static int folder_length(const char *path)
{
    int length = (int)strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') length--;
    return length;
}

static bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

// The stage's own shaders lie beside the program, or else in the stage's folder. We look for that
// next to the program's own folder, and then where it was when the program was built.
static const char *shipped_path(const char *program, const char *name)
{
    static char path[MAX_PATH_BYTES];
    snprintf(path, sizeof path, "%.*s%s", folder_length(program), program, name);
    if (file_exists(path)) return path;

    snprintf(path, sizeof path, "%.*s../%s/%s", folder_length(program), program, STAGE, name);
    if (file_exists(path)) return path;

    snprintf(path, sizeof path, "%s/%s/%s", SHADER_ROOT, STAGE, name);
    return path;
}

// ---- Instance -----------------------------------------------------------------------------------

static const char *const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";

static struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice devices[32];
    uint32_t device_count;
    uint32_t errors; // how many the layer has reported
} instance;

// We link with the loader, a library that finds the drivers and passes our calls on. An extension
// is an optional part of Vulkan, whose functions the loader gives out only by name.
#define LOOK_UP(name) ((PFN_##name)vkGetInstanceProcAddr(instance.handle, #name))

// Drivers check almost nothing. The layer sits between us and the driver, and reports here.
static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    (void)types;
    (void)user;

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
    for (uint32_t i = 0; i < count; i++) {
        if (!same_text(layers[i].layerName, VALIDATION_LAYER)) continue;
        if (VK_API_VERSION_MINOR(layers[i].specVersion) >= 4) continue;
        putenv(
            "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
            "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
    }
}

// A call that lists things is told how many there is room for, and says how many it gave.
static bool instance_has_extension(const char *name)
{
    VkExtensionProperties list[512];
    uint32_t count = LENGTH(list);
    VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        if (same_text(list[i].extensionName, name)) return true;
    return false;
}

// Connects to Vulkan, with the validation layer or without it.
static VkResult instance_connect(bool validate)
{
    const char *extensions[16];
    uint32_t count = 0;
    if (validate) extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;

    // Drivers that translate to another API, such as MoltenVK, are hidden unless we ask for them.
    const bool portable = instance_has_extension(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (portable) extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;

    // Nearly every Vulkan struct opens with sType, which says what it is, and pNext, which may
    // point to further structs that extend it.
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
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
    const VkResult result = vkCreateInstance(&info, NULL, &instance.handle);
    if (result != VK_SUCCESS || !validate) return result;

    const PFN_vkCreateDebugUtilsMessengerEXT create = LOOK_UP(vkCreateDebugUtilsMessengerEXT);
    VK_CHECK(create(instance.handle, &messenger, NULL, &instance.messenger));
    return VK_SUCCESS;
}

// Connects with the layer if it can, and lists the devices.
static void instance_create(void)
{
    validation_prepare();
    VkResult result = instance_connect(options.validation != VALIDATE_NEVER);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        SAY("no validation layer: install or reinstall vulkan-validationlayers");
        if (options.validation == VALIDATE_ALWAYS) exit(EXIT_RUN_FAILED);
        result = instance_connect(false);
    }

    uint32_t count = LENGTH(instance.devices);
    if (result == VK_SUCCESS)
        result = vkEnumeratePhysicalDevices(instance.handle, &count, instance.devices);
    if (result < VK_SUCCESS || count == 0)
        FAIL(EXIT_RUN_FAILED, "no Vulkan driver found: install your GPU's, or mesa's lavapipe");
    instance.device_count = count;
}

// Invariant children-first: destroying a parent does not destroy what was made from it.
static void instance_destroy(void)
{
    const PFN_vkDestroyDebugUtilsMessengerEXT destroy = LOOK_UP(vkDestroyDebugUtilsMessengerEXT);
    if (instance.messenger) destroy(instance.handle, instance.messenger, NULL);
    vkDestroyInstance(instance.handle, NULL);
}

// ---- Device -------------------------------------------------------------------------------------

static struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties about;
    uint32_t family;         // of our queue
    uint32_t timestamp_bits; // 0 if that queue has no clock
    VkDevice device;
    VkQueue queue;
} gpu;

// --device gives a device's index, or a part of its name, which may be a number such as 4090.
// Without the option it is empty, and that is a part of every name.
static bool device_is_wanted(uint32_t index, const char *name)
{
    char *end;
    const unsigned long number = strtoul(options.device, &end, 10);
    const bool is_index = *options.device && !*end && number < LENGTH(instance.devices);
    if (is_index) return number == index;
    return strstr(name, options.device) != NULL;
}

// The higher its rank, the likelier a device is to be fast.
static int device_rank(VkPhysicalDeviceType type)
{
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
    if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) return 1;
    return 2;
}

// Takes the device that --device names, or else the likeliest to be fast, and one of its queues.
static void gpu_choose(void)
{
    int best_rank = 0;
    for (uint32_t i = 0; i < instance.device_count; i++) {
        VkPhysicalDevice device = instance.devices[i];
        VkPhysicalDeviceProperties about;
        vkGetPhysicalDeviceProperties(device, &about);
        if (!device_is_wanted(i, about.deviceName)) continue;
        if (about.apiVersion < VK_API_VERSION_1_3) continue;
        if (device_rank(about.deviceType) <= best_rank) continue;

        VkQueueFamilyProperties families[32];
        uint32_t count = LENGTH(families);
        vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
        // The last family that fits wins. It is usually for compute alone, and the quickest at it.
        for (uint32_t family = 0; family < count; family++) {
            const VkQueueFlags flags = families[family].queueFlags;
            if (!(flags & VK_QUEUE_COMPUTE_BIT)) continue;

            best_rank = device_rank(about.deviceType);
            gpu.physical = device;
            gpu.about = about;
            gpu.family = family;
            gpu.timestamp_bits = families[family].timestampValidBits;
        }
    }

    if (!gpu.physical && *options.device)
        FAIL(EXIT_BAD_INPUT, "--device %s: none has Vulkan 1.3 and a queue for this",
             options.device);
    if (!gpu.physical) FAIL(EXIT_RUN_FAILED, "no device has Vulkan 1.3 and a queue for this");
    SAY("device: %s", gpu.about.deviceName);
}

static bool gpu_has_extension(const char *name)
{
    VkExtensionProperties list[512];
    uint32_t count = LENGTH(list);
    VK_CHECK(vkEnumerateDeviceExtensionProperties(gpu.physical, NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        if (same_text(list[i].extensionName, name)) return true;
    return false;
}

// A feature is off unless we name it here, even one that every Vulkan 1.3 device has.
static void gpu_create(void)
{
    const VkPhysicalDeviceVulkan13Features features_13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE, // the barriers and submissions whose names end in 2
        .maintenance4 = VK_TRUE,     // for LocalSizeId, which some compilers always use
    };
    const VkPhysicalDeviceFeatures features = {
        .robustBufferAccess = VK_TRUE, // keeps a stray write inside its buffer (MoltenVK does not)
    };

    // A driver that lacks small parts of Vulkan lists this extension, and we must then enable it.
    const char *const portability = "VK_KHR_portability_subset";
    const char *extensions[2];
    uint32_t count = 0;
    if (gpu_has_extension(portability)) extensions[count++] = portability;

    VK_CHECK(vkCreateDevice(gpu.physical, &(VkDeviceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features_13,
        .pEnabledFeatures = &features,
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
}

// ---- Commands -----------------------------------------------------------------------------------

// The GPU does nothing when we call vkCmd...: the work is recorded, submitted, and then awaited.
// This is all that one submission needs. Its fence is a flag that the GPU sets, or signals, when
// the work is done, and until then none of this may be touched.
typedef struct {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence done;
    VkDescriptorPool descriptors; // from which come the sets that tell a kernel its resources
    uint32_t set_count;
    VkQueryPool timestamps; // readings of the GPU's clock
    uint32_t timestamp_count;
} Commands;

static Commands one_shot; // for work that is done once, such as a copy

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
        .queryCount = MAX_TIMESTAMPS,
    }, NULL, &commands.timestamps));
    return commands;
}

static void commands_destroy(const Commands *commands)
{
    vkDestroyQueryPool(gpu.device, commands->timestamps, NULL);
    vkDestroyDescriptorPool(gpu.device, commands->descriptors, NULL); // and its sets
    vkDestroyFence(gpu.device, commands->done, NULL);
    vkDestroyCommandPool(gpu.device, commands->pool, NULL); // and its command buffer
}

// A shader may loop for ever, so the wait has an end.
static void commands_wait(const Commands *commands)
{
    const uint64_t nanoseconds = (uint64_t)(options.timeout * 1e9);
    const VkResult result = vkWaitForFences(gpu.device, 1, &commands->done, VK_TRUE, nanoseconds);
    if (result == VK_TIMEOUT) FAIL(EXIT_RUN_FAILED, "the GPU did not finish within --timeout");
    VK_CHECK(result);
}

// Waits until the GPU is done with the last recording, and starts a new one in its place.
static VkCommandBuffer commands_begin(Commands *commands)
{
    commands_wait(commands);
    VK_CHECK(vkResetCommandPool(gpu.device, commands->pool, 0));
    VK_CHECK(vkResetDescriptorPool(gpu.device, commands->descriptors, 0));
    commands->set_count = 0;

    VK_CHECK(vkBeginCommandBuffer(commands->buffer, &(VkCommandBufferBeginInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    }));
    vkCmdResetQueryPool(commands->buffer, commands->timestamps, 0, MAX_TIMESTAMPS);
    commands->timestamp_count = 0;
    return commands->buffer;
}

// Only now does the GPU start. The fence will tell the host when it is done.
static void commands_submit(const Commands *commands)
{
    VK_CHECK(vkEndCommandBuffer(commands->buffer));
    VK_CHECK(vkResetFences(gpu.device, 1, &commands->done)); // the GPU signals it again
    VK_CHECK(vkQueueSubmit2(gpu.queue, 1, &(VkSubmitInfo2){
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
            .commandBuffer = commands->buffer,
        },
    }, commands->done));
}

// Submits the one-shot commands, and waits for them and for all that came before.
static void one_shot_finish(void)
{
    commands_submit(&one_shot);
    commands_wait(&one_shot);
}

// Reads the GPU's clock once all earlier work is done. Not every queue has one.
static void commands_timestamp(Commands *commands)
{
    if (!gpu.timestamp_bits) return;
    if (commands->timestamp_count == MAX_TIMESTAMPS) FAIL(EXIT_RUN_FAILED, "raise MAX_TIMESTAMPS");

    vkCmdWriteTimestamp2(commands->buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                         commands->timestamps, commands->timestamp_count);
    commands->timestamp_count++;
}

// The time from one timestamp to the next, in a submission that has finished.
static double commands_ms(const Commands *commands, uint32_t first)
{
    if (first + 1 >= commands->timestamp_count) return 0;

    uint64_t ticks[2];
    VK_CHECK(vkGetQueryPoolResults(gpu.device, commands->timestamps, first, 2, sizeof ticks, ticks,
                                   sizeof *ticks, VK_QUERY_RESULT_64_BIT));

    // The clock may have fewer than 64 bits, and may have wrapped around between the two.
    const uint64_t valid_bits = UINT64_MAX >> (64 - gpu.timestamp_bits);
    const uint64_t span = (ticks[1] - ticks[0]) & valid_bits;
    return (double)span * gpu.about.limits.timestampPeriod / 1e6;
}

// ---- Barriers -----------------------------------------------------------------------------------

// One side of a barrier: which pipeline stage, or part of the GPU's work, touches memory, and how.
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

// ---- Resources ----------------------------------------------------------------------------------

// A resource is first described, by what stands above `memory`, and then created.
typedef struct {
    VkDeviceSize size; // in bytes; 0 where there is no resource

    VkDeviceMemory memory;
    VkBuffer buffer;
    void *mapped; // where the host sees a staging buffer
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
        const VkMemoryType type = has.memoryTypes[i];
        if (!(needs.memoryTypeBits & (1u << i))) continue; // a bit for each type that it may use
        if ((type.propertyFlags & wanted) != wanted) continue;
        if (needs.size > has.memoryHeaps[type.heapIndex].size) continue;

        const VkMemoryAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = needs.size,
            .memoryTypeIndex = i,
        };
        if (vkAllocateMemory(gpu.device, &info, NULL, &it->memory) == VK_SUCCESS) return true;
    }
    it->memory = VK_NULL_HANDLE;

    // Not every GPU has cached memory for staging.
    if (wanted == STAGING) return memory_allocate(it, needs, MAPPABLE);
    return NO_MEMORY(it);
}

// A buffer describes an array, and memory holds its bytes. They are made apart, and then bound.
static bool buffer_create(Resource *it, VkMemoryPropertyFlags wanted)
{
    const VkDeviceSize words = (it->size + 3) / 4; // a fill or a shader reaches only whole words
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = 4 * words,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (vkCreateBuffer(gpu.device, &info, NULL, &it->buffer) != VK_SUCCESS) return NO_MEMORY(it);

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device, it->buffer, &needs);
    if (!memory_allocate(it, needs, wanted)) return false;

    VK_CHECK(vkBindBufferMemory(gpu.device, it->buffer, it->memory, 0));
    return true;
}

// Zeroes a resource, after the work that has used it and before the work that will.
static void resource_clear(VkCommandBuffer cmd, const Resource *it)
{
    barrier(cmd, ANY_ACCESS, TRANSFER_WRITE);
    vkCmdFillBuffer(cmd, it->buffer, 0, VK_WHOLE_SIZE, 0);
    barrier(cmd, TRANSFER_WRITE, ANY_ACCESS);
}

// Makes what is described, zeroed and ready for any use. New memory may hold anything.
static bool resource_create(Resource *it)
{
    if (!buffer_create(it, DEVICE_LOCAL)) return false;

    VkCommandBuffer cmd = commands_begin(&one_shot);
    resource_clear(cmd, it);
    one_shot_finish();
    return true;
}

// This also cleans up after a creation that failed halfway, since a null handle is passed over.
static void resource_destroy(const Resource *it)
{
    vkDestroyBuffer(gpu.device, it->buffer, NULL);
    vkFreeMemory(gpu.device, it->memory, NULL);
}

// Begins one-shot commands, with a staging buffer that has room for a copy of the resource.
static VkCommandBuffer transfer_begin(const Resource *it)
{
    VkCommandBuffer cmd = commands_begin(&one_shot); // which waits for the last copy to end
    if (staging.size >= it->size) return cmd;

    resource_destroy(&staging);
    staging = (Resource){.size = it->size};
    if (!buffer_create(&staging, STAGING)) exit(EXIT_RUN_FAILED);
    VK_CHECK(vkMapMemory(gpu.device, staging.memory, 0, VK_WHOLE_SIZE, 0, &staging.mapped));
    return cmd;
}

// Fills a resource from the host's memory, for all the work that is submitted after this.
// It is not static, so that the compiler does not warn in a program that has nothing to upload.
void resource_upload(const Resource *it, const void *bytes)
{
    VkCommandBuffer cmd = transfer_begin(it);
    memcpy(staging.mapped, bytes, it->size);

    barrier(cmd, ANY_ACCESS, TRANSFER_WRITE);
    const VkBufferCopy all = {.size = it->size};
    vkCmdCopyBuffer(cmd, staging.buffer, it->buffer, 1, &all);

    // Invariant upload-barrier: we do not wait, so without this a shader could overtake the copy.
    barrier(cmd, TRANSFER_WRITE, ANY_ACCESS);
    commands_submit(&one_shot);
}

// Returns a resource's bytes as all submitted work leaves them. They last until the next transfer.
static const void *resource_download(const Resource *it)
{
    VkCommandBuffer cmd = transfer_begin(it);

    barrier(cmd, ANY_ACCESS, TRANSFER_READ);
    const VkBufferCopy all = {.size = it->size};
    vkCmdCopyBuffer(cmd, it->buffer, staging.buffer, 1, &all);

    // Invariant host-barrier: the fence says that the copy is over, but only this makes it visible.
    barrier(cmd, TRANSFER_WRITE, HOST_READ);
    one_shot_finish();
    return staging.mapped;
}

// ---- Source -------------------------------------------------------------------------------------

// Reads a shader's text, which the caller frees. Returns NULL, or why the file is no shader.
static const char *file_read(const char *path, char **text)
{
    struct stat status;
    if (stat(path, &status) != 0) return "No such file, or its folder cannot be read";
    if (!S_ISREG(status.st_mode)) return "is a folder, or else not a plain file";

    FILE *const file = fopen(path, "rb");
    if (!file) return "cannot be opened: check its permissions";
    *text = MEMORY_CHECK(calloc((size_t)status.st_size + 1, 1));
    const size_t size = fread(*text, 1, (size_t)status.st_size, file);
    fclose(file);
    if (strlen(*text) != size) return "is UTF-16 or binary: save it as UTF-8 text";

    // Invariant no-bom: some editors open a file with three invisible bytes that GLSL forbids.
    if (starts_with(*text, "\xEF\xBB\xBF")) memset(*text, ' ', 3);

    return NULL;
}

// ---- SPIR-V -------------------------------------------------------------------------------------

// Drivers take a shader as SPIR-V, a binary form of 32-bit words. shaderc makes it from GLSL.
typedef struct {
    const uint32_t *words, *end;
} Spirv;

static shaderc_compiler_t compiler; // kept, because a new one spends 150 ms on its first shader

// The caller releases the settings.
static shaderc_compile_options_t settings_create(void)
{
    shaderc_compile_options_t settings = MEMORY_CHECK(shaderc_compile_options_initialize());
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan, VK_API_VERSION_1_3);
    return settings;
}

// A driver trusts us to give a shader what it asks for, so we read the SPIR-V to learn what that
// is. These are the numbers that the SPIR-V specification gives to what we look for.
enum { HEADER_WORDS = 5 };
enum { OP_TYPE_STRUCT = 30, OP_TYPE_POINTER = 32, OP_VARIABLE = 59, OP_DECORATE = 71 };
enum { BINDING = 33, DESCRIPTOR_SET = 34, STORAGE_BUFFER = 12 };

// After the header come the instructions. The first word of each holds its opcode and its length.
static uint32_t op_code(const uint32_t *op)
{
    return op[0] & 0xFFFF;
}

static const uint32_t *op_next(const uint32_t *op)
{
    return op + (op[0] >> 16);
}

// Most instructions define a numbered thing, an id, to which others refer. This finds the one that
// has this opcode, and this value as word `place`. It returns NULL if none has.
static const uint32_t *spirv_find(Spirv spirv, uint32_t opcode, uint32_t place, uint32_t value)
{
    for (const uint32_t *op = spirv.words + HEADER_WORDS; op < spirv.end; op = op_next(op))
        if (op_code(op) == opcode && op[place] == value) return op;
    return NULL;
}

// A variable's own type is a pointer. This gives the id of the type that it points to.
static uint32_t variable_type(Spirv spirv, const uint32_t *variable)
{
    const uint32_t *const pointer_type = spirv_find(spirv, OP_TYPE_POINTER, 1, variable[1]);
    return pointer_type[3];
}

// A variable's word 3 says where it is stored. It must be one block, and not an array of them.
static bool variable_is_buffer(Spirv spirv, const uint32_t *variable)
{
    if (variable[3] != STORAGE_BUFFER) return false;
    return spirv_find(spirv, OP_TYPE_STRUCT, 1, variable_type(spirv, variable)) != NULL;
}

// Checks that the variable which the shader declares at binding b fits the resource there.
static bool kind_check(const char *path, Spirv spirv, const uint32_t *variable,
                       const Resource *resources, uint32_t b)
{
    if (b >= MAX_BINDINGS || !resources[b].size)
        return REFUSE("%s: uses binding %u, which nothing provides", path, b);

    if (variable_is_buffer(spirv, variable)) return true;
    return REFUSE("%s: declares the wrong kind: binding %u is a storage buffer", path, b);
}

// A binding is a numbered slot through which a shader reaches a resource. A driver may crash if the
// shader asks for what is not there, so we compare each binding with what we have.
static bool bindings_check(const char *path, Spirv spirv, const Resource *resources)
{
    for (const uint32_t *op = spirv.words + HEADER_WORDS; op < spirv.end; op = op_next(op)) {
        if (op_code(op) != OP_DECORATE) continue;

        // A decoration's words are the id that it is about, its kind, and its value.
        if (op[2] == DESCRIPTOR_SET && op[3] != 0)
            return REFUSE("%s: uses set %u; only set 0 exists", path, op[3]);
        if (op[2] != BINDING) continue;

        const uint32_t *const variable = spirv_find(spirv, OP_VARIABLE, 2, op[1]);
        if (!kind_check(path, spirv, variable, resources, op[3])) return false;
    }
    return true;
}

// ---- Kernels ------------------------------------------------------------------------------------

// Push constants are a few values that travel with the commands. Every device has room for these.
enum { PUSH_BYTES = 128 };

// A kernel is a compute shader that is ready to run. Its pipeline is the GPU's machine code for it,
// and its layouts say which bindings and push constants it may reach.
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Kernel;

static void layouts_create(const Resource *resources, Kernel *kernel)
{
    VkDescriptorSetLayoutBinding slots[MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        if (!resources[b].size) continue;
        slots[count++] = (VkDescriptorSetLayoutBinding){
            .binding = b,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .descriptorCount = 1,
            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
        };
    }
    VK_CHECK(vkCreateDescriptorSetLayout(gpu.device, &(VkDescriptorSetLayoutCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots,
    }, NULL, &kernel->set_layout));

    VK_CHECK(vkCreatePipelineLayout(gpu.device, &(VkPipelineLayoutCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &kernel->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES},
    }, NULL, &kernel->layout));
}

static bool pipeline_create(const char *path, Spirv spirv, const Resource *resources,
                            Kernel *kernel)
{
    const uint32_t errors_before = instance.errors;
    layouts_create(resources, kernel);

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
    VkResult result = VK_SUCCESS;
    if (instance.errors == errors_before)
        result = vkCreateComputePipelines(gpu.device, NULL, 1, &info, NULL, &kernel->pipeline);
    vkDestroyShaderModule(gpu.device, module, NULL);

    // The layer checks what we do not, such as the features that the shader needs.
    if (instance.errors > errors_before) {
        return REFUSE("%s: refused, because the validation layer objects to it", path);
    }
    if (result == VK_SUCCESS) return true;
    return REFUSE("%s: the driver refused the shader: %s", path, result_text(result));
}

static bool kernel_build(const char *path, shaderc_compilation_result_t compiled,
                         const Resource *resources, Kernel *kernel)
{
    if (shaderc_result_get_compilation_status(compiled) != shaderc_compilation_status_success)
        return false;

    const uint32_t *const words = (const uint32_t *)shaderc_result_get_bytes(compiled);
    const size_t word_count = shaderc_result_get_length(compiled) / sizeof *words;
    const Spirv spirv = {words, words + word_count};
    if (!bindings_check(path, spirv, resources)) return false;

    return pipeline_create(path, spirv, resources, kernel);
}

// From GLSL to a kernel that works on resources like these, which are listed by binding.
static bool kernel_create(const char *path, const char *text, shaderc_compile_options_t settings,
                          const Resource *resources, Kernel *kernel)
{
    if (strspn(text, " \t\r\n") == strlen(text)) return REFUSE("%s: the file is empty", path);

    // Without a #version line, the compiler would assume a GLSL too old for Vulkan.
    const char *const first_line = text + strspn(text, " \t");
    if (!starts_with(first_line, "#version") && !strstr(text, "\n#version"))
        shaderc_compile_options_set_forced_version_profile(settings, 460, shaderc_profile_none);

    shaderc_compilation_result_t compiled = MEMORY_CHECK(shaderc_compile_into_spv(
        compiler, text, strlen(text), shaderc_compute_shader, path, "main", settings));
    fputs(shaderc_result_get_error_message(compiled), stderr);

    const bool ok = kernel_build(path, compiled, resources, kernel);
    shaderc_result_release(compiled);
    return ok;
}

// Makes a kernel from one file, or ends the run. Like resource_upload, it is not static.
Kernel kernel_load(const char *path, const Resource *resources)
{
    char *text = NULL;
    const char *const problem = file_read(path, &text);
    if (problem) FAIL(EXIT_BAD_INPUT, "%s: %s", path, problem);

    Kernel kernel = {0};
    shaderc_compile_options_t settings = settings_create();
    if (!kernel_create(path, text, settings, resources, &kernel)) exit(EXIT_BAD_INPUT);
    shaderc_compile_options_release(settings);
    free(text);
    return kernel;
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
    if (commands->set_count == MAX_SETS) FAIL(EXIT_RUN_FAILED, "submit sooner, or raise MAX_SETS");
    commands->set_count++;

    VkDescriptorSet set;
    VK_CHECK(vkAllocateDescriptorSets(gpu.device, &(VkDescriptorSetAllocateInfo){
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = commands->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts = &kernel->set_layout,
    }, &set));

    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        if (!resources[b].size) continue;
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = b,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &(VkDescriptorBufferInfo){resources[b].buffer, 0, VK_WHOLE_SIZE},
        };
        vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
    }

    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindDescriptorSets(commands->buffer, compute, kernel->layout, 0, 1, &set, 0, NULL);
    vkCmdBindPipeline(commands->buffer, compute, kernel->pipeline);
}

// Rounds up: the last workgroup may hang over the edge, and the shader guards against that.
static uint32_t groups_for(uint32_t invocations, uint32_t group_size)
{
    return (uint32_t)(((uint64_t)invocations + group_size - 1) / group_size);
}

// ---- The transpose ------------------------------------------------------------------------------

enum { TILE = 32, WARM_UP_RUNS = 4, TIMED_RUNS = 7 };
_Static_assert(TIMED_RUNS >= 1 && TIMED_RUNS + 1 <= MAX_TIMESTAMPS,
               "time 1 to MAX_TIMESTAMPS - 1 runs: each lies between two timestamps");
_Static_assert((WARM_UP_RUNS + TIMED_RUNS) % 2 == 1,
               "the total must be odd: transposing in place twice gives the first matrix back");

// The kernel reads the matrix at binding 0. It writes the one at binding 1, or works in place.
typedef enum { COPY, TRANSPOSE, IN_PLACE } Task;

static uint32_t *elements; // of the first matrix, on the host

// Multiplying by a large odd number makes elements that all differ, and none of which is 0. So one
// that is misplaced or unwritten cannot pass.
static uint32_t element_at(uint32_t index)
{
    return (index + 1) * 2654435761u;
}

static void transpose_dispatch(VkCommandBuffer cmd)
{
    const VkExtent2D size = options.size;
    vkCmdDispatch(cmd, groups_for(size.width, TILE), groups_for(size.height, TILE), 1);
    barrier(cmd, SHADER_WRITE, SHADER_ACCESS); // the next run touches the same words
}

static void transpose_submit(Commands *commands, const Kernel *kernel, const Resource *matrices)
{
    // The last kernel's result must not pass for this one's.
    commands_begin(&one_shot);
    resource_clear(one_shot.buffer, &matrices[1]);
    one_shot_finish();
    resource_upload(&matrices[0], elements);

    VkCommandBuffer cmd = commands_begin(commands);
    kernel_bind(commands, kernel, matrices);
    const VkExtent2D size = options.size;
    vkCmdPushConstants(cmd, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof size, &size);

    // The first runs are slow, while the GPU fills its caches.
    for (int run = 0; run < WARM_UP_RUNS; run++) transpose_dispatch(cmd);
    commands_timestamp(commands);
    for (int run = 0; run < TIMED_RUNS; run++) {
        transpose_dispatch(cmd);
        commands_timestamp(commands);
    }
    commands_submit(commands);
}

// The matrix that the kernel should leave behind, which the caller frees, or NULL without memory.
static uint32_t *transpose_expected(Task task)
{
    const uint32_t width = options.size.width;
    const uint32_t height = options.size.height;
    uint32_t *const expected = malloc(sizeof *expected * width * height);
    if (!expected) return NULL;

    // We fill it in order and fetch nothing, which is far faster than moving the elements. If we
    // took long, the idle GPU would lower its clock, and the next kernel would seem slow.
    for (uint32_t column = 0; column < width; column++) {
        for (uint32_t row = 0; row < height; row++) {
            const uint32_t to = column * height + row;
            const uint32_t from = task == COPY ? to : row * width + column;
            expected[to] = element_at(from);
        }
    }
    return expected;
}

// Works out the answer while the GPU does, and compares the two.
static bool transpose_check(const Commands *commands, const Resource *result, Task task,
                            const char *name)
{
    uint32_t *const expected = transpose_expected(task);
    // Invariant wait-before-free: submitted work uses its buffers until its fence signals. So we
    // wait before any return, even an early one, after which our callers would destroy them.
    commands_wait(commands);
    if (!expected) return REFUSE("out of host memory for the CPU reference");

    const uint32_t count = options.size.width * options.size.height;
    const uint32_t *const got = resource_download(result);
    uint32_t at = 0;
    while (at < count && got[at] == expected[at]) at++;
    free(expected);
    if (at == count) return true;

    const uint32_t width = task == COPY ? options.size.width : options.size.height;
    return REFUSE("%s: wrong at row %u, column %u", name, at / width, at % width);
}

static void transpose_report(const Commands *commands, const char *name)
{
    if (!gpu.timestamp_bits) {
        printf("%-24s ok  not timed: this queue has no timestamps\n", name);
        return;
    }

    double ms = 0;
    for (uint32_t run = 0; run < TIMED_RUNS; run++) ms += commands_ms(commands, run) / TIMED_RUNS;

    // Each run reads 4 bytes an element, and writes 4.
    const double bytes = 8.0 * options.size.width * options.size.height;
    printf("%-24s ok %8.1f GB/s  ms:", name, bytes / ms / 1e6);
    for (uint32_t run = 0; run < TIMED_RUNS; run++) printf(" %.4f", commands_ms(commands, run));
    printf("\n");
}

static bool transpose(const char *path, Task task, const Resource *matrices)
{
    const Kernel kernel = kernel_load(path, matrices);
    Commands commands = commands_create();
    transpose_submit(&commands, &kernel, matrices);

    const Resource *const result = task == IN_PLACE ? &matrices[0] : &matrices[1];
    const char *const name = path + folder_length(path);
    const bool ok = transpose_check(&commands, result, task, name);
    if (ok) transpose_report(&commands, name);

    commands_destroy(&commands);
    kernel_destroy(&kernel);
    return ok;
}

// Runs the user's shader, or else the stage's own, one after another.
static bool transpose_all(const char *program, const Resource *matrices)
{
    if (*options.shader) return transpose(options.shader, TRANSPOSE, matrices);

    if (gpu.about.limits.maxComputeWorkGroupInvocations < 256)
        FAIL(EXIT_BAD_INPUT,
             "transpose_tiled.comp needs workgroups of 256: set its ROWS to 4, and name it as "
             "SHADER");

    if (!transpose(shipped_path(program, "copy.comp"), COPY, matrices)) return false;
    const char *const names[] = {"transpose_naive.comp", "transpose_tiled.comp",
                                 "transpose_fast.comp"};
    for (uint32_t i = 0; i < LENGTH(names); i++)
        if (!transpose(shipped_path(program, names[i]), TRANSPOSE, matrices)) return false;

    // Only a square can be transposed in place.
    if (options.size.width != options.size.height) return true;
    return transpose(shipped_path(program, "transpose_in_place.comp"), IN_PLACE, matrices);
}

// ---- Main ---------------------------------------------------------------------------------------

static bool run(const char *program)
{
    const uint32_t count = options.size.width * options.size.height;
    const VkDeviceSize bytes = sizeof *elements * count;
    if (bytes > gpu.about.limits.maxStorageBufferRange)
        FAIL(EXIT_BAD_INPUT, "--size: past the device's limit for a storage buffer");

    elements = MEMORY_CHECK(malloc(bytes));
    for (uint32_t i = 0; i < count; i++) elements[i] = element_at(i);

    Resource matrices[MAX_BINDINGS] = {{.size = bytes}, {.size = bytes}};
    if (!resource_create(&matrices[0])) exit(EXIT_RUN_FAILED);
    if (!resource_create(&matrices[1])) exit(EXIT_RUN_FAILED);

    const bool ok = transpose_all(program, matrices);

    resource_destroy(&matrices[0]);
    resource_destroy(&matrices[1]);
    free(elements);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    options_parse(argv);

    instance_create();
    gpu_choose();
    gpu_create();
    one_shot = commands_create();
    compiler = MEMORY_CHECK(shaderc_compiler_initialize());

    const bool ok = run(argv[0]);

    shaderc_compiler_release(compiler);
    resource_destroy(&staging);
    commands_destroy(&one_shot);
    vkDestroyDevice(gpu.device, NULL);
    instance_destroy();

    if (instance.errors) return EXIT_RUN_FAILED;
    if (!ok) return EXIT_RUN_FAILED;
    return EXIT_SUCCESS;
}
