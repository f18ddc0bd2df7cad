// Stage 05: hot reload. We watch a shader and all that it includes. After a save, a new version is
// built beside the running one, and takes its place. A save that does not build changes nothing.
// Each section uses only those above it. Start at Main, and follow its calls upward.
#define _XOPEN_SOURCE 700

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <shaderc/shaderc.h>
#include <vulkan/vulkan.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "../common/check.h"
#include "../common/output.h"
#include "../common/png_write.h"

#define STAGE "05_hot_reload"
#define DEFAULT_SHADER "warp.comp"
#ifndef SHADER_ROOT
#define SHADER_ROOT "." // where the build saw the stages' folders
#endif

enum { MAX_PATH_BYTES = 4096, MAX_BINDINGS = 32, MAX_SETS = 256, MAX_STAMPS = 65 };
enum { FRAMES_IN_FLIGHT = 2, MAX_SWAPCHAIN_IMAGES = 16 };
enum { MAX_FILES = 257, MAX_DEPTH = 32, MAX_DIRECTIVES = 1024, MAX_MACROS = 128, MAX_NAME = 64 };

// ---- Options ------------------------------------------------------------------------------------

static const char HELP[] =
    "usage: 05_hot_reload [--help] [SHADER] [options]\n"
    "  --device INDEX|NAME       which device (discrete, then integrated, then CPU)\n"
    "  --size WxH                the picture (1280x720)\n"
    "  --timeout S               give up on a submission after S seconds (60)\n"
    "  --capture FILE            write the picture as a PNG\n"
    "  --center X Y              the middle of the view, in picture heights (0 0)\n"
    "  --zoom Z                  the magnification (1)\n"
    "  --frames N                capture the Nth frame (60); time steps by 1/60 s\n"
    "  --exit-after-capture      close the window after that frame\n"
    "  --headless                run that many frames with no window, and exit\n"
    "  --max-zoom Z              how far scrolling zooms; -1 for no ceiling\n"
    "  -D NAME=VALUE             define a macro\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n"
    "Saving the shader reloads it, and so does R.\n"
    "Drag pans, scroll zooms, Home goes back, Space restarts, P pauses, F12 saves, Esc quits.\n";

static struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
    const char *shader, *device;
    VkExtent2D size;
    double timeout;
    const char *capture;
    double center[2], zoom;
    uint32_t frames;
    bool headless, exit_after_capture, fixed_clock;
    double max_zoom; // NaN if it is not given
    const char *defines[MAX_MACROS];
    uint32_t define_count;
} options = {.device = "", .size = {1280, 720}, .timeout = 60, .zoom = 1, .max_zoom = NAN};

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

static uint32_t as_whole(const char *flag, const char *value, uint32_t least)
{
    const double number = as_number(flag, value, least, UINT32_MAX);
    if (number == floor(number)) return (uint32_t)number;
    FAIL(EXIT_BAD_INPUT, "%s %s: expected a whole number", flag, value);
}

// The length of the name that opens a text, or 0 if none does.
static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return isdigit((unsigned char)*text) || length >= MAX_NAME ? 0 : length;
}

static void add_define(const char *text)
{
    const char *const equals = text + name_length(text);
    if (equals == text || *equals != '=' || !equals[1] || strpbrk(text, "\\\r\n"))
        FAIL(EXIT_BAD_INPUT, "-D %s: expected NAME=VALUE, on one line", text);
    if (options.define_count == MAX_MACROS) FAIL(EXIT_BAD_INPUT, "-D: more than %d", MAX_MACROS);
    options.defines[options.define_count++] = text;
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
        else if (!strcmp(flag, "--frames")) options.frames = as_whole(flag, *++argv, 1);
        else if (!strcmp(flag, "--exit-after-capture")) options.exit_after_capture = true;
        else if (!strcmp(flag, "--headless")) options.headless = true;
        else if (!strcmp(flag, "--max-zoom")) options.max_zoom = as_number(flag, *++argv, -1, 1e30);
        else if (!strncmp(flag, "-D", 2)) add_define(flag[2] ? flag + 2 : as_text(flag, *++argv));
        else if (flag[0] != '-' && !options.shader) options.shader = flag;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
    if (options.max_zoom == -1) options.max_zoom = 1e30;
    if (options.max_zoom <= 0) FAIL(EXIT_BAD_INPUT, "--max-zoom: expected a zoom above 0, or -1");
    options.fixed_clock = options.capture || options.headless || options.frames;
    if (!options.frames) options.frames = 60;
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

// A hazard is two uses of memory in no order. Some layers report one wrongly: if a shader only asks
// for a resource's size, or between a frame and an earlier one whose fence we have waited for.
static bool is_false_hazard(const char *text)
{
    if (strstr(text, "(usage: SYNC_ACCESS_INDEX_NONE")) return true; // the first, in two wordings
    if (strstr(text, "protect layout transition") || strstr(text, "but layout transition does"))
        return strstr(text, "Shader stage") != NULL;
    const char *const later = strstr(text, "WRITE_AFTER_READ for entry 0, VkCommandBuffer ");
    const char *const earlier = strstr(text, "command_buffer: VkCommandBuffer ");
    return later && earlier && strstr(text, "prior_usage: SYNC_BLIT_TRANSFER_READ") &&
           !strncmp(strchr(later, 'V'), strchr(earlier, 'V'), strcspn(strchr(later, 'V'), "[,"));
}

// Drivers check almost nothing. The layer sits between us and the driver, and reports here.
static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    (void)types, (void)user;
    if (is_false_hazard(data->pMessage)) return VK_FALSE;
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
    // A window needs the surface extensions of this platform, which GLFW knows.
    const char **const needed = options.headless ? NULL : glfwGetRequiredInstanceExtensions(&count);
    for (uint32_t i = 0; i < count; i++) extensions[i] = needed[i];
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

// ---- Window -------------------------------------------------------------------------------------

#define TRY_HEADLESS "try --headless --capture FILE"

static GLFWwindow *window;   // null with --headless
static VkSurfaceKHR surface; // the window, as Vulkan knows it

// This comes before the instance, which asks GLFW for its extensions.
static void window_create(void)
{
    if (!glfwInit()) FAIL(EXIT_RUN_FAILED, "no display: " TRY_HEADLESS);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API); // no OpenGL context
    window = glfwCreateWindow((int)options.size.width, (int)options.size.height, STAGE, NULL, NULL);
    if (!window) FAIL(EXIT_RUN_FAILED, "cannot open a window: " TRY_HEADLESS);
}

static bool same_size(VkExtent2D a, VkExtent2D b)
{
    return a.width == b.width && a.height == b.height;
}

// ---- Device -------------------------------------------------------------------------------------

static struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties about;
    uint32_t family, timestamp_bits;
    VkDevice device;
    VkQueue queue;
    shaderc_compiler_t compiler; // kept, because a new one spends 150 ms on its first shader
    bool has_float64, has_int64, has_atomic64, can_pin_subgroup;
    uint32_t subgroup_size;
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
            VkBool32 presents = VK_FALSE;
            if (surface && families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) // a blit needs that
                VK_CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents));
            if (surface && !presents) continue;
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

// A driver may choose a subgroup size for each shader. Some can be held to the one they report.
static void subgroup_query(void)
{
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
    };
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES,
        .pNext = &subgroup,
    };
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes, {0}};
    vkGetPhysicalDeviceProperties2(gpu.physical, &all);
    gpu.subgroup_size = subgroup.subgroupSize;
    gpu.can_pin_subgroup = sizes.minSubgroupSize < sizes.maxSubgroupSize &&
                           sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
}

// A feature is off unless the device is created with it. So we ask which ones it has, and hand the
// same chain back. One of them, robust access, keeps a shader's stray write inside its buffer.
static void gpu_create(void)
{
    VkPhysicalDeviceVulkan13Features v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    // A save may use any core feature, and by then it would be too late to enable it.
    VkPhysicalDeviceVulkan12Features v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &v13,
    };
    VkPhysicalDeviceVulkan11Features v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &v12,
    };
    VkPhysicalDeviceFeatures2 v10 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
    vkGetPhysicalDeviceFeatures2(gpu.physical, &v10);
    gpu.has_float64 = v10.features.shaderFloat64;
    gpu.has_int64 = v10.features.shaderInt64;
    gpu.has_atomic64 = v12.shaderBufferInt64Atomics;
    subgroup_query();
    const char *extensions[2] = {"VK_KHR_portability_subset"}; // required where it is offered
    uint32_t count = has_extension(gpu.physical, extensions[0]) ? 1 : 0;
    if (surface) extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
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
// Semaphores tell other GPU work: we wait for `before_blit`, and signal `after`. Each may be null.
static void commands_submit(const Commands *commands, VkSemaphore before_blit, VkSemaphore after)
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
        .waitSemaphoreInfoCount = before_blit ? 1 : 0,
        .pWaitSemaphoreInfos = &(VkSemaphoreSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = before_blit,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, // shaders may start earlier
        },
        .signalSemaphoreInfoCount = after ? 1 : 0,
        .pSignalSemaphoreInfos = &(VkSemaphoreSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = after,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        },
    }, commands->done));
}

// Submits the chores, and waits for them and for all that came before.
static void chores_finish(void)
{
    commands_submit(&chores, VK_NULL_HANDLE, VK_NULL_HANDLE);
    commands_wait(&chores);
}

// vkQueueWaitIdle has no time-out, so an empty submission, which has one, goes first.
static void gpu_idle(void)
{
    commands_begin(&chores);
    chores_finish();
    VK_CHECK(vkQueueWaitIdle(gpu.queue));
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

// ---- Source -------------------------------------------------------------------------------------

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

typedef struct {
    char *path, *text;
    struct stat about;
    bool guarded, once, compiled; // one #if surrounds it; it has #pragma once; shaderc has seen it
} File;

// A comment that opens with //! and speaks to the host, such as `//!maxzoom 1e6`.
typedef struct {
    const char *path, *text;
    uint32_t line;
} Directive;

// One reading of a shader and of all that it includes. A save of any of these files is a change.
typedef struct {
    File files[MAX_FILES + 1];
    Directive directives[MAX_DIRECTIVES];
    uint32_t file_count, directive_count, steps;
    uint64_t digest;  // a hash of all that was read
    bool unfinished;  // a file is missing, empty or cut off, as it is in the middle of a save
    char error[8192]; // why it cannot be used. We read many times a second, so nothing is printed
} Source;

// Finds a file by its name in an #include, which is relative to the file that holds that line.
// It is read only once, however its path is spelt. Returns NULL, or why it cannot be read.
static const char *source_find(Source *source, const char *from, const char *name, File **found)
{
    char path[MAX_PATH_BYTES];
    int folder = *name == '/' ? 0 : (int)strlen(from);
    while (folder > 0 && !strchr("/\\", from[folder - 1])) folder--;
    snprintf(path, sizeof path, "%.*s%s", folder, from, name);
    struct stat about = {0};
    stat(path, &about);
    for (File *it = *found = source->files; it->path; *found = ++it) {
        const bool same = it->about.st_ino == about.st_ino && it->about.st_dev == about.st_dev;
        if (!strcmp(it->path, path) || (same && about.st_ino)) return NULL;
    }
    if (source->file_count == MAX_FILES) return "more than 256 includes";
    source->files[source->file_count++] = (File){MEMORY_CHECK(strdup(path)), .about = about};
    const char *const problem = file_read(path, &(*found)->text);
    const char *const text = problem ? problem : (*found)->text ? (*found)->text : "?";
    for (const char *c = text; *c; c++) source->digest = source->digest * 16777619 + (uint8_t)*c;
    source->unfinished |= !strchr("\n}", text[strlen(text) - 1]);
    return problem && *from && strstr(problem, "empty") ? NULL : problem; // includes may be empty
}

// Steps over a line and returns its first word, or "" if it opens inside a block comment.
static const char *line_next(const char **cursor, bool *in_comment)
{
    const char *at = *cursor, *const end = at + strcspn(at, "\n");
    const char *const word = *in_comment ? "" : at + strspn(at, " \t");
    for (; at < end && (*in_comment || strncmp(at, "//", 2) != 0); at++) {
        if (strncmp(at, *in_comment ? "*/" : "/*", 2) != 0) continue;
        *in_comment = !*in_comment;
        at++;
    }
    *cursor = *end ? end + 1 : end;
    return word;
}

// Follows a file's includes and notes its directives, even under a false #if, since shaderc would
// show us neither. A file that guards itself against a second #include is followed once.
static void source_walk(Source *source, File *file, uint32_t depth)
{
    bool in_comment = false;
    uint32_t line = 1, open_ifs = 0, statements = 0;
    for (const char *at = file->text; at && *at && !*source->error; line++) {
        const char *const word = line_next(&at, &in_comment), *problem = NULL;
        // Invariant whole-directive: it opens its line, so prose that mentions one changes nothing.
        const bool directive = !strncmp(word, "//!", 3) && isalpha((unsigned char)word[3]);
        if (directive && source->directive_count == MAX_DIRECTIVES) problem = "too many directives";
        else if (directive)
            source->directives[source->directive_count++] = (Directive){file->path, word + 3, line};
        const char *const hashed = *word == '#' ? word + 1 + strspn(word + 1, " \t") : "other";
        // It is guarded if, outside of every #if, it has only one line of code, which is an #if.
        if (!open_ifs && !strchr("/\r\n", *word))
            file->guarded = !statements++ && !strncmp(hashed, "if", 2);
        open_ifs += !strncmp(hashed, "if", 2);
        open_ifs -= !strncmp(hashed, "endif", 5);
        char name[1024] = "";
        if (*hashed == 'p' && sscanf(hashed, "pragma %1023[a-z]", name) && !strcmp(name, "once")) {
            file->once = true;
            memset(file->text + (word - file->text), '/', 2); // shaderc would only warn of it
        }
        if (!strncmp(hashed, "include", 7)) {
            File *inner = NULL;
            if (sscanf(hashed, "include \"%1023[^\"\n]", name) != 1)
                problem = "expected #include \"file\"";
            else problem = source_find(source, file->path, name, &inner);
            if (!problem && (inner->guarded || inner->once)) continue;
            if (depth == MAX_DEPTH) problem = "include cycle, or includes more than 32 deep";
            if (++source->steps > 8192) problem = "more than 8192 includes";
            if (!problem) source_walk(source, inner, depth + 1);
        }
        if (problem)
            snprintf(source->error, sizeof source->error, "%s:%u: %s%s%s", file->path, line, name,
                     *name ? ": " : "", problem);
    }
}

static Source *source_read(const char *path)
{
    Source *const source = MEMORY_CHECK(calloc(1, sizeof *source));
    const char *const problem = source_find(source, "", path, &(File *){NULL});
    if (problem) snprintf(source->error, sizeof source->error, "%s: %s", path, problem);
    else source_walk(source, source->files, 0);
    return source;
}

static void source_free(Source *source)
{
    for (uint32_t i = 0; source && i < source->file_count; i++) {
        free(source->files[i].path);
        free(source->files[i].text);
    }
    free(source);
}

// ---- SPIR-V -------------------------------------------------------------------------------------

// shaderc calls this for each #include that it obeys. An empty path tells it of an error.
static shaderc_include_result *on_include(void *source, const char *name, int type,
                                          const char *from, size_t depth)
{
    static shaderc_include_result results[MAX_DEPTH + 2]; // it holds one for each open file
    File *file;
    source_find(source, from, name, &file);
    const bool ok = file->text && depth <= MAX_DEPTH && type == shaderc_include_type_relative;
    const char *const text = ok && !(file->once && file->compiled) ? file->text : "";
    const char *const path = ok ? file->path : "";
    file->compiled = true;
    results[depth] = (shaderc_include_result){path, strlen(path), text, strlen(text), NULL};
    return &results[depth];
}

static void on_include_end(void *source, shaderc_include_result *result)
{
    (void)source, (void)result; // the text lives as long as the source
}

static void macro_define(shaderc_compile_options_t settings, const char *name, uint32_t number)
{
    char value[16];
    const size_t length = (size_t)snprintf(value, sizeof value, "%u", number);
    shaderc_compile_options_add_macro_definition(settings, name, strlen(name), value, length);
}

// Macros tell a shader what this device can do. A later one replaces an earlier one, so -D wins.
static void macros_define(shaderc_compile_options_t settings)
{
    macro_define(settings, "HAS_FLOAT64", gpu.has_float64);
    macro_define(settings, "HAS_INT64", gpu.has_int64);
    macro_define(settings, "HAS_ATOMIC64", gpu.has_atomic64);
    macro_define(settings, "SUBGROUP_SIZE", gpu.subgroup_size);
    macro_define(settings, "MAX_SHARED_BYTES", gpu.about.limits.maxComputeSharedMemorySize);
    for (uint32_t i = 0; i < options.define_count; i++) {
        const char *const name = options.defines[i], *const value = strchr(name, '=') + 1;
        shaderc_compile_options_add_macro_definition(settings, name, name_length(name), value,
                                                     strlen(value));
    }
}

// Drivers take a shader as SPIR-V, a binary form of 32-bit words. shaderc makes it from GLSL.
typedef struct {
    const uint32_t *words, *end; // the same, after an error
    shaderc_compilation_result_t owner;
} Spirv;

static Spirv shader_compile(Source *source)
{
    shaderc_compile_options_t settings = MEMORY_CHECK(shaderc_compile_options_initialize());
    shaderc_compile_options_set_target_env(settings, shaderc_target_env_vulkan, VK_API_VERSION_1_3);
    shaderc_compile_options_set_forced_version_profile(settings, 460, shaderc_profile_none);
    shaderc_compile_options_set_include_callbacks(settings, on_include, on_include_end, source);
    for (uint32_t i = 0; i < source->file_count; i++) source->files[i].compiled = i == 0;
    macros_define(settings);
    const char *const path = source->files->path, *const text = source->files->text;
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
    bool pinned;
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
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo pin = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = gpu.subgroup_size,
    };
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.pNext = kernel->pinned ? &pin : NULL,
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
static bool kernel_create(Source *source, const Resource resources[MAX_BINDINGS], Kernel *kernel)
{
    // A shader that counts on SUBGROUP_SIZE gets that size. Others may run faster at another.
    for (uint32_t i = 0; i < source->file_count && gpu.can_pin_subgroup; i++)
        kernel->pinned |= source->files[i].text && strstr(source->files[i].text, "SUBGROUP_SIZE");
    const char *const path = source->files->path;
    const Spirv spirv = shader_compile(source);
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

// ---- Job ----------------------------------------------------------------------------------------

// Invariant target-per-frame: while one frame's picture is being blitted, the next frame is already
// drawing. So there are two targets, which trade places; the idle one waits past the last binding.
enum { SPARE_TARGET = MAX_BINDINGS };

// A shader, ready to run. The resource at binding 0 is the target, which it draws on.
typedef struct {
    VkExtent2D size, refused; // the picture's size, and one that could not be had
    Resource resources[MAX_BINDINGS + 1];
    Kernel kernel;
    Source *source;  // null until a save has been good
    double max_zoom; // 0 if the shader does not say
} Job;
static Job job;

// How far the job has come.
static struct {
    bool paused, started;
    uint32_t frame;
    double time, wall; // the shader's time, and the host's at the last frame
} state;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Destroys whatever one job has and does not share with another.
static void job_destroy(const Job *old, const Job *kept)
{
    if (old->kernel.layout != kept->kernel.layout) kernel_destroy(&old->kernel);
    for (uint32_t b = 0; b < LENGTH(old->resources); b++)
        if (memcmp(&old->resources[b], &kept->resources[b], sizeof(Resource)) != 0)
            resource_destroy(&old->resources[b]);
    if (old->source != kept->source) source_free(old->source);
}

// ---- Directives ---------------------------------------------------------------------------------

// The one directive that we obey says how far a shader that does better than floats stays exact.
static bool directives_read(Job *next)
{
    const Source *const source = next->source;
    if (*source->error) return REFUSE("%s", source->error);
    for (uint32_t i = 0; i < source->directive_count; i++) {
        const Directive *const at = &source->directives[i];
        const int length = (int)strcspn(at->text, " \t\r\n");
        if (length != 7 || strncmp(at->text, "maxzoom", 7) != 0) {
            if (source != job.source) // a resize reads them again
                SAY("%s:%u: warning: unknown directive //!%.*s is ignored", at->path, at->line,
                    length, at->text);
            continue;
        }
        char *end;
        next->max_zoom = strtod(at->text + length, &end);
        if (!strchr("/\r\n", end[strspn(end, " \t")]) ||
            !(next->max_zoom > 0 && next->max_zoom <= 1e30))
            return REFUSE("%s:%u: expected //!maxzoom Z, with Z above 0", at->path, at->line);
    }
    return true;
}

// ---- Reloading ----------------------------------------------------------------------------------

// Any save may be wrong. So this builds a new job beside the running one, which it replaces only
// once nothing more can fail. It serves a new source, which it keeps or frees, or else a new size.
static bool job_load(Source *source, VkExtent2D size)
{
    Job next = {.size = size, .source = source};
    next.resources[0] = next.resources[SPARE_TARGET] = image_describe(&RGBA8, next.size);
    bool ok = !source || directives_read(&next);
    if (!source || source == job.source) next.kernel = job.kernel;
    else ok = ok && kernel_create(source, next.resources, &next.kernel);
    for (uint32_t b = 0; ok && b < LENGTH(next.resources); b++) {
        if (same_size(size, job.size)) next.resources[b] = job.resources[b];
        else if (next.resources[b].size) ok = resource_create(&next.resources[b]);
    }
    if (!ok) {
        job_destroy(&next, &job);
        return false;
    }
    // Invariant idle-before-swap: Vulkan does not count references. Frames in flight still use the
    // old job, and destroying it under them is our fault, so we wait for them to end.
    gpu_idle();
    job_destroy(&job, &next);
    job = next;
    return true;
}

static struct {
    uint64_t seen, tried; // the digests of the last reading, and of the last that we loaded
    double looked_at, changed_after; // the last look, and the last that still found the old text
    bool failed, fresh;              // the last save was refused; it was taken in this very frame
} watch;

// Invariant compare-contents: editors save by writing, renaming or replacing, and file times can be
// a second coarse. Reading the files again, every few milliseconds, is right for all of them.
static void watch_poll(bool forced)
{
    const double now = seconds_now();
    watch.fresh = false;
    if (!forced && now < watch.looked_at + 0.005) return;
    Source *const source = source_read(options.shader);
    if (forced || source->digest != watch.seen) watch.changed_after = watch.looked_at;
    watch.seen = source->digest;
    watch.looked_at = seconds_now();
    // A file that is caught in the middle of a save gets a moment to become whole.
    const bool settled = !source->unfinished || now > watch.changed_after + 0.3;
    if (forced || (source->digest != watch.tried && settled)) {
        watch.tried = source->digest; // so a bad save's errors are printed only once
        watch.failed = !job_load(source, job.size);
        watch.fresh = !watch.failed && watch.changed_after > 0;
    } else source_free(source);
}

// ---- Recording ----------------------------------------------------------------------------------

static void resources_swap(uint32_t a, uint32_t b)
{
    const Resource held = job.resources[a];
    job.resources[a] = job.resources[b];
    job.resources[b] = held;
}

// Records the dispatch that draws one picture, with a timestamp before it and after.
static void job_record(Commands *commands, Push push)
{
    VkCommandBuffer cmd = commands_begin(commands);
    if (!job.source) return; // the picture stays black until a save is good
    resources_swap(0, SPARE_TARGET);
    const Kernel *const kernel = &job.kernel;
    kernel_bind(commands, kernel, job.resources);
    vkCmdPushConstants(cmd, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
    commands_stamp(commands);
    vkCmdDispatch(cmd, groups_for(job.size.width, kernel->local_size[0]),
                  groups_for(job.size.height, kernel->local_size[1]), 1);
    commands_stamp(commands);
}

// ---- Swapchain ----------------------------------------------------------------------------------

// The images that the window system lends us, one at a time, to show in the window.
static struct {
    VkSwapchainKHR handle;
    VkExtent2D extent, asked; // its size, and the window's when it was made
    bool stale;               // it must be made again
    uint32_t count, current;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore acquired[FRAMES_IN_FLIGHT];
    // Invariant present-semaphore: a present has no fence, so only acquiring the same image again
    // proves that its semaphore is free. Hence one per image, not one per frame.
    VkSemaphore ready[MAX_SWAPCHAIN_IMAGES];
} swapchain;

// Invariant unorm-surface: the target already holds display-encoded colour, and a blit to an _SRGB
// format would encode it again.
static VkSurfaceFormatKHR surface_format(void)
{
    static const VkFormat wanted[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                      VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                      VK_FORMAT_A2R10G10B10_UNORM_PACK32};
    VkSurfaceFormatKHR offered[256];
    uint32_t count = LENGTH(offered);
    VK_CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu.physical, surface, &count, offered));
    for (uint32_t w = 0; w < LENGTH(wanted); w++)
        for (const VkSurfaceFormatKHR *at = offered; at < offered + count; at++)
            if (at->format == wanted[w] && at->colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return *at;
    FAIL(EXIT_RUN_FAILED, "the window offers no UNORM format, only sRGB: " TRY_HEADLESS);
}

static void swapchain_destroy(void)
{
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroySemaphore(gpu.device, swapchain.acquired[i], NULL);
    for (uint32_t i = 0; i < swapchain.count; i++)
        vkDestroySemaphore(gpu.device, swapchain.ready[i], NULL);
    if (swapchain.handle) vkDestroySwapchainKHR(gpu.device, swapchain.handle, NULL);
}

// Replaces the swapchain, unless the surface has no area.
static bool swapchain_create(VkExtent2D asked)
{
    gpu_idle();
    VkSurfaceCapabilitiesKHR can;
    VK_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu.physical, surface, &can));
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        FAIL(EXIT_RUN_FAILED, "the window cannot be blitted to (no TRANSFER_DST): " TRY_HEADLESS);
    VkExtent2D size = can.currentExtent;
    if (size.width == UINT32_MAX) { // Wayland leaves the size to us
        const VkExtent2D least = can.minImageExtent, most = can.maxImageExtent;
        size.width = (uint32_t)fmin(fmax(asked.width, least.width), most.width);
        size.height = (uint32_t)fmin(fmax(asked.height, least.height), most.height);
    }
    if (size.width == 0 || size.height == 0) return false;
    const VkSurfaceFormatKHR format = surface_format();
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = can.minImageCount + (can.minImageCount != can.maxImageCount), // a spare
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        // The lowest bit on offer, which is OPAQUE if that is offered.
        .compositeAlpha = can.supportedCompositeAlpha & (0 - can.supportedCompositeAlpha),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR, // in step with the display, and always offered
        .oldSwapchain = swapchain.handle,
    };
    VkSwapchainKHR handle;
    const VkResult result = vkCreateSwapchainKHR(gpu.device, &info, NULL, &handle);
    if (result != VK_SUCCESS)
        FAIL(EXIT_RUN_FAILED, "cannot make a swapchain: %s; " TRY_HEADLESS, result_text(result));
    swapchain_destroy();
    swapchain.handle = handle;
    swapchain.extent = size;
    swapchain.asked = asked;
    swapchain.count = LENGTH(swapchain.images);
    VK_CHECK(vkGetSwapchainImagesKHR(gpu.device, handle, &swapchain.count, swapchain.images));
    const VkSemaphoreCreateInfo plain = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        VK_CHECK(vkCreateSemaphore(gpu.device, &plain, NULL, &swapchain.acquired[i]));
    for (uint32_t i = 0; i < swapchain.count; i++)
        VK_CHECK(vkCreateSemaphore(gpu.device, &plain, NULL, &swapchain.ready[i]));
    return true;
}

// Handles events and borrows an image. If it returns false there is none: try again.
static bool swapchain_acquire(uint32_t slot)
{
    glfwPollEvents();
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    const VkExtent2D size = {(uint32_t)width, (uint32_t)height};
    const bool hidden = glfwGetWindowAttrib(window, GLFW_ICONIFIED) || !width || !height;
    const bool stale = swapchain.stale || !same_size(size, swapchain.asked);
    if (hidden || (stale && !swapchain_create(size))) {
        glfwWaitEventsTimeout(0.25); // asleep, but not deaf to Ctrl-C
        return false;
    }
    const VkResult result =
        vkAcquireNextImageKHR(gpu.device, swapchain.handle, 250000000, swapchain.acquired[slot],
                              VK_NULL_HANDLE, &swapchain.current);
    swapchain.stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (!swapchain.stale) VK_CHECK(result);
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR; // a suboptimal image is still ours
}

// The picture is shown as large as fits with its shape intact. This gives a side's length then.
static int32_t picture_span(uint32_t side)
{
    const double width = swapchain.extent.width, height = swapchain.extent.height;
    return (int32_t)fmax(round(side * fmin(width / job.size.width, height / job.size.height)), 1);
}

static void swapchain_blit(VkCommandBuffer cmd, const Resource *target)
{
    VkImage image = swapchain.images[swapchain.current];
    const VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    // Starting from the stage that waits for the acquire puts the transition after it.
    transition(cmd, image, USE(ALL_TRANSFER, 0), UNDEFINED, TRANSFER_WRITE, writable);
    vkCmdClearColorImage(cmd, image, writable, &BLACK, 1, &WHOLE_IMAGE);
    barrier(cmd, TRANSFER_WRITE, TRANSFER_WRITE); // what the picture does not cover stays black
    const int32_t w = picture_span(job.size.width), h = picture_span(job.size.height);
    const int32_t x = ((int32_t)swapchain.extent.width - w) / 2;
    const int32_t y = ((int32_t)swapchain.extent.height - h) / 2;
    // Invariant blit-converts: the window's format is often BGRA. A copy would move bytes, and swap
    // red with blue. A blit converts them, and scales too.
    const VkImageBlit whole = {
        .srcSubresource = COLOR_LAYER,
        .srcOffsets[1] = {(int32_t)job.size.width, (int32_t)job.size.height, 1},
        .dstSubresource = COLOR_LAYER,
        .dstOffsets = {{x, y, 0}, {x + w, y + h, 1}},
    };
    vkCmdBlitImage(cmd, target->image, GENERAL, image, writable, 1, &whole, VK_FILTER_NEAREST);
    // No access follows on our side: the `ready` semaphore hands the pixels to the present.
    transition(cmd, image, TRANSFER_WRITE, writable, USE(ALL_COMMANDS, 0),
               VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

// Ends a frame's commands with the blit, submits them, and hands the image back to be shown.
static void swapchain_present(const Commands *commands, uint32_t slot)
{
    VkSemaphore ready = swapchain.ready[swapchain.current];
    swapchain_blit(commands->buffer, &job.resources[0]);
    commands_submit(commands, swapchain.acquired[slot], ready);
    // A saved shader may loop for ever, and a CPU driver's present would wait with no time-out.
    if (gpu.about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) commands_wait(commands);
    const VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &ready,
        .swapchainCount = 1,
        .pSwapchains = &swapchain.handle,
        .pImageIndices = &swapchain.current,
    };
    const VkResult result = vkQueuePresentKHR(gpu.queue, &info);
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) swapchain.stale = true;
    else VK_CHECK(result);
}

// ---- Input --------------------------------------------------------------------------------------

// What the user has done since the last frame.
static struct {
    double drag[2], scroll;
    uint8_t presses[GLFW_KEY_LAST + 1];
} input;

static struct {
    double at[2];               // in the window's units, which on a scaled display are not pixels
    double cursor[2], mouse[2]; // in picture heights from its middle, and from 0 to 1 across it
} pointer;

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    int units[2];
    glfwGetWindowSize(handle, &units[0], &units[1]);
    memcpy(pointer.at, (double[]){x, y}, sizeof pointer.at);
    const double pixels[2] = {swapchain.extent.width, swapchain.extent.height};
    const double shown[2] = {picture_span(job.size.width), picture_span(job.size.height)};
    for (int i = 0; i < 2 && units[i] > 0; i++) {
        const double offset = (pointer.at[i] / units[i] - 0.5) * pixels[i];
        // Only motion moves the view, so pressing the left button cannot make the picture jump.
        if (glfwGetMouseButton(handle, 0)) input.drag[i] += offset / shown[1] - pointer.cursor[i];
        pointer.cursor[i] = offset / shown[1];
        pointer.mouse[i] = fmin(fmax(0.5 + offset / shown[i], 0), 1);
    }
}

static void on_scroll(GLFWwindow *handle, double x, double y)
{
    (void)handle, (void)x;
    input.scroll += y;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    if (action != GLFW_PRESS || key == GLFW_KEY_UNKNOWN) return;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(handle, GLFW_TRUE);
    input.presses[key]++;
}

// Ctrl-C only leaves word, so that the frame loop ends in good order. A second one does not wait.
static volatile sig_atomic_t interrupted;
static void on_signal(int number)
{
    interrupted = 1;
    signal(number, number == SIGINT || number == SIGTERM ? SIG_DFL : SIG_IGN);
}

// ---- View ---------------------------------------------------------------------------------------

static struct {
    struct Framing {
        double center[2], scale; // the point u heights from the middle shows center + u * scale
    } shown, goal;               // the first eases toward the second
} view;

static void view_home(void)
{
    view.shown = (struct Framing){{options.center[0], options.center[1]}, 1 / options.zoom};
    view.goal = view.shown;
}

// Neighbouring pixels must be at least one float apart, and floats near p are |p| / 2^23 apart.
// Shaders add offsets of their own, so |p| counts as at least a quarter.
static double zoom_ceiling(const double point[2])
{
    if (options.max_zoom > 0) return options.max_zoom;
    if (job.max_zoom > 0) return job.max_zoom;
    return 0x1p23 / (job.size.height * fmax(fmax(fabs(point[0]), fabs(point[1])), 0.25));
}

// A drag moves the picture with the cursor, and scrolling zooms about the point under it.
static void view_pan_and_zoom(double seconds)
{
    struct Framing *const shown = &view.shown, *const goal = &view.goal;
    double anchor[2]; // what is under the cursor now, in the view as shown
    for (int i = 0; i < 2; i++) {
        shown->center[i] -= input.drag[i] * shown->scale;
        goal->center[i] -= input.drag[i] * goal->scale;
        anchor[i] = shown->center[i] + pointer.cursor[i] * shown->scale;
    }
    if (input.scroll != 0) {
        const double least = fmin(goal->scale, 1 / zoom_ceiling(anchor));
        goal->scale = fmin(fmax(goal->scale * pow(0.8, input.scroll), least), 1e30);
        for (int i = 0; i < 2; i++) goal->center[i] = anchor[i] - pointer.cursor[i] * goal->scale;
    }
    // Invariant one-ease: center + u * scale is the anchor at both ends, so it is at every blend of
    // them, provided that center and scale blend by the same factor.
    const double ease = 1 - exp(-12 * seconds);
    for (int i = 0; i < 2; i++) shown->center[i] += ease * (goal->center[i] - shown->center[i]);
    shown->scale += ease * (goal->scale - shown->scale);
}

// ---- Frames -------------------------------------------------------------------------------------

// Moves the clock and the view on by one frame, and returns what the shader is told of them.
static Push frame_advance(void)
{
    // Capped, so that nothing leaps after a stall. The view moves in real time, even when paused.
    const double now = seconds_now();
    const double seconds = state.wall > 0 ? fmin(now - state.wall, 0.25) : 1.0 / 60;
    state.wall = now;
    if (window) on_cursor(window, pointer.at[0], pointer.at[1]); // the picture may have moved
    if (input.presses[GLFW_KEY_P] % 2) state.paused = !state.paused;
    if (input.presses[GLFW_KEY_SPACE]) state.started = false;
    // A run that is captured must repeat, so there the time is the frame's number over 60.
    const double delta = state.paused ? 0 : options.fixed_clock ? 1.0 / 60 : seconds;
    state.frame = state.started ? state.frame + !state.paused : 0;
    state.time = options.fixed_clock || !state.started ? state.frame / 60.0 : state.time + delta;
    state.started |= !state.paused && job.source;
    if (input.presses[GLFW_KEY_HOME] || !job.source) view_home();
    view_pan_and_zoom(seconds);

    Push push = push_create(job.size, view.shown.center, 1 / view.shown.scale);
    for (int i = 0; i < 2; i++) push.mouse[i] = (float)pointer.mouse[i];
    push.time = (float)state.time;
    push.delta_time = (float)delta;
    push.frame = state.frame;
    return push;
}

// Four times a second, shows the frame rate and the GPU's time for a frame that has finished.
static void frame_report(const Commands *finished, uint32_t left)
{
    static double since, count;
    const double now = seconds_now();
    count++;
    if (now < since + 0.25) return;
    const char *const path = options.shader, *const slash = strrchr(path, '/');
    char title[8192], *end = title;
    end += sprintf(end, "%.256s | %.0f fps", slash ? slash + 1 : path, count / (now - since));
    if (state.paused) end += sprintf(end, " | paused");
    if (watch.failed) end += sprintf(end, " | last save failed");
    sprintf(end, " | pixel %.2f ms", commands_ms(finished, 0));
    if (window) glfwSetWindowTitle(window, title);
    else if (*erase_line()) fprintf(stderr, "%u frames to go\033[K\r", left);
    since = now;
    count = 0;
}

// Saves the picture under a name that no file has yet.
static void screenshot(void)
{
    char path[32];
    uint32_t number = 1;
    do snprintf(path, sizeof path, "screenshot-%03u.png", number++);
    while (access(path, F_OK) == 0);
    image_save(&job.resources[0], path);
}

// The host records one frame while the GPU runs the last, so frames take turns in two slots.
static bool frames_run(Commands slots[FRAMES_IN_FLIGHT])
{
    uint64_t drawn = 0;
    for (uint32_t slot = 0; !interrupted && !(window && glfwWindowShouldClose(window));) {
        Commands *const commands = &slots[slot];
        commands_wait(commands); // which frees the slot's semaphore and its target too
        // With no image there is no frame, and nothing is drawn, counted or captured.
        if (window && !swapchain_acquire(slot)) continue;
        watch_poll(input.presses[GLFW_KEY_R]);
        // The picture follows the window, unless a capture has been promised its size.
        const VkExtent2D size = window && !options.capture ? swapchain.extent : job.size;
        const bool resized = !same_size(size, job.size) && !same_size(size, job.refused);
        if (resized && !job_load(job.source, size)) job.refused = size;
        frame_report(commands, options.frames - (uint32_t)drawn);
        job_record(commands, frame_advance());
        if (window) swapchain_present(commands, slot);
        else commands_submit(commands, VK_NULL_HANDLE, VK_NULL_HANDLE);
        slot = (slot + 1) % FRAMES_IN_FLIGHT;

        if (watch.fresh) { // this frame's fence tells when the save has become pixels
            commands_wait(commands);
            const double ms = 1e3 * (seconds_now() - watch.changed_after);
            SAY("reloaded %s: %.0f ms from save to pixels", options.shader, ms);
        }
        if (input.presses[GLFW_KEY_F12]) screenshot();
        memset(&input, 0, sizeof input);
        if (state.paused || !job.source || ++drawn != options.frames) continue;
        if (options.capture && !image_save(&job.resources[0], options.capture)) return false;
        if (options.exit_after_capture || !window) break;
    }
    fputs(erase_line(), stderr);
    return drawn >= options.frames || !options.capture ||
           REFUSE("%s was not written: stopped before frame %u", options.capture, options.frames);
}

// ---- Main ---------------------------------------------------------------------------------------

static int run(const char *program)
{
    if (!options.shader) options.shader = shipped_path(program, DEFAULT_SHADER);
    const uint32_t side = gpu.about.limits.maxImageDimension2D;
    if (options.size.width > side || options.size.height > side)
        FAIL(EXIT_BAD_INPUT, "--size: the device's limit is %u a side", side);
#ifndef _WIN32
    setrlimit(RLIMIT_STACK, &(struct rlimit){120 << 20, 120 << 20});   // shaderc recurses deeply
    if (signal(SIGHUP, on_signal) == SIG_IGN) signal(SIGHUP, SIG_IGN); // as nohup left it
#endif
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    if (!job_load(NULL, options.size)) return EXIT_RUN_FAILED; // a black picture, and no shader
    watch_poll(true);
    if (watch.failed && !window) exit(EXIT_BAD_INPUT); // but a window waits for a good save
    if (window) glfwGetCursorPos(window, &pointer.at[0], &pointer.at[1]);
    if (window) glfwSetCursorPosCallback(window, on_cursor);
    if (window) glfwSetScrollCallback(window, on_scroll);
    if (window) glfwSetKeyCallback(window, on_key);
    view_home();
    Commands slots[FRAMES_IN_FLIGHT] = {commands_create(), commands_create()};
    const bool ok = frames_run(slots);
    gpu_idle();
    swapchain_destroy();
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) commands_destroy(&slots[i]);
    job_destroy(&job, &(Job){0});
    return ok ? EXIT_SUCCESS : EXIT_RUN_FAILED;
}

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    options_parse(argv);
    // A file that cannot be written should cost a second, and not the whole run.
    if (!output_probe(options.capture)) return EXIT_RUN_FAILED;
    if (!options.headless) window_create();
    validation_prepare();
    instance_create(options.validation != VALIDATE_NEVER);
    if (window) VK_CHECK(glfwCreateWindowSurface(instance.handle, window, NULL, &surface));
    gpu_choose();
    gpu_create();
    chores = commands_create();
    const int status = run(argv[0]);
    resource_destroy(&staging);
    commands_destroy(&chores);
    shaderc_compiler_release(gpu.compiler);
    vkDestroyDevice(gpu.device, NULL);
    if (window) vkDestroySurfaceKHR(instance.handle, surface, NULL);
    instance_destroy();
    if (window) glfwTerminate(); // last: the driver may hold on to the display until now
    return instance.errors ? EXIT_RUN_FAILED : status;
}
