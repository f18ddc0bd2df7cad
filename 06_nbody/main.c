// Stage 06: state that stays on the GPU, and several passes a frame.
// It seeds, moves and draws particles, and no frame reads them back.
//
// Contents. Start at Main, and follow its calls upward.
//   Options           what the command line asks for
//   Bindings          the kinds of resource that a shader can reach
//   Push constants    the values that travel with each dispatch
//   Header            a shader's //! directives, once they are parsed
//   Entry points      what the lesson calls below the divider
//   Instance          the connection to Vulkan, and the validation layer
//   Features          what a device may offer, and a shader may ask for
//   Device            one GPU and its queue
//   Commands          recording, submitting, waiting, and barriers
//   Resources         memory, and what lives in it
//   Pipelines         a shader as machine code, and the descriptors that feed it
//   State             one shader's resources
//   Job               a shader that is ready to run
//   Reloading         noticing a save
//   Passes            recording the dispatches
//   Output            reading results back
//   Window            a window and its surface
//   Swapchain         the images that the window shows
//   Frames            two frames in flight
//   Benchmark         timing each pass
//   Main              the order of it all
// Below the divider that follows Main is plumbing. It calls no Vulkan, and you can skip it.
#define _XOPEN_SOURCE 700

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include <shaderc/shaderc.h>
#include <vulkan/vulkan.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "../common/check.h"
#include "../common/output.h"
#include "../common/png_write.h"

#define STAGE "06_nbody"
#define DEFAULT_SHADER STAGE "/galaxy.comp"

enum { MAX_PATH_BYTES = 4096, MAX_BINDINGS = 32 };
enum { MAX_STAMPS = 65 }; // enough timestamps to time 64 dispatches
enum { FRAMES_IN_FLIGHT = 2, MAX_SWAPCHAIN_IMAGES = 16 };
enum { MAX_DEFINES = 128, MAX_NAME_BYTES = 64 };
enum { MAX_PASSES = MAX_STAMPS - 1 };

// ---- Options ------------------------------------------------------------------------------------

typedef struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
    const char *program, *shader, *device;
    VkExtent2D size;
    double timeout;
    const char *capture;
    double center[2], zoom;
    uint32_t frames;
    bool fixed_clock, headless, stop_at_last_frame;
    double max_zoom; // 0: derived from float precision
    // Each is NAME=VALUE, up to a null pointer.
    const char *defines[MAX_DEFINES + 1];
    uint32_t particles; // 0: as the shader says
    double camera[5];   // x, y, z, yaw and pitch
    const char *loads[MAX_BINDINGS], *dumps[MAX_BINDINGS], *bench;
    uint32_t start_frame;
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

// ---- Header -------------------------------------------------------------------------------------

// The formats that an image can have. Every device can store to each of them.
typedef struct {
    const char *name; // as GLSL writes it
    VkFormat format;
    uint32_t texel_bytes;
    uint32_t in_spirv; // SPIR-V has numbers of its own for them
    bool integer;
} Format;

static const Format FORMATS[] = {
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, 4, .in_spirv = 4}, // bytes, which a shader sees as 0 to 1
    {"r32ui", VK_FORMAT_R32_UINT, 4, .in_spirv = 33, .integer = true}, // atomics work on this one
};

// What a shader wants at a binding.
typedef struct {
    Kind kind;
    VkDeviceSize size;
    VkFormat format;      // an image's
    VkExtent2D extent;    // an image's
    bool follows_picture; // a resize makes it anew
    bool clear;           // it is zeroed before each frame
    bool draw;            // it is zeroed while paused too, since passes that draw add to it
    bool swaps;           // set on the one of a pair that is read: see job_record
    uint32_t partner;     // the binding that it trades places with, which is written
} Binding;

// When a pass runs. Each is a bit, so that a caller can ask for several.
typedef enum {
    WHEN_RUNNING = 1, // in each frame, unless paused
    WHEN_DRAWING = 2, // in each frame, paused or not
    WHEN_SEEDING = 4, // once, to make the first state
} When;

// One compilation of the shader, and its dispatch.
typedef struct {
    char name[MAX_NAME_BYTES];
    When when;
    uint32_t threads[3]; // how many invocations it needs along x, y and z
    uint32_t line;       // the line that declares it, for messages
} Pass;

// A directive is a comment that opens with //! and speaks to the host, such as `//!maxzoom 1e6`.
// The header is what a shader's directives say, and all that the host knows of its purpose.
typedef struct {
    double max_zoom; // 0 if it does not say
    VkExtent2D size; // the picture's
    Binding bindings[MAX_BINDINGS];
    Pass passes[MAX_PASSES];
    uint32_t pass_count, particle_count;
    bool camera3d; // the user flies, instead of panning and zooming
    // `//!nbody COUNT` is a preset. It declares two buffers of particles that swap, at bindings 1
    // and 2, an image to add light in at 3, and the passes seed, integrate, render and tonemap.
    bool nbody;
    bool capped;     // this device gets fewer particles than were asked for
    bool fixed_size; // the picture keeps its size, whatever the window's
} Header;

// ---- Entry points -------------------------------------------------------------------------------

// Each of these is defined in its own section.
typedef struct Gpu Gpu;
typedef struct Commands Commands;
typedef struct Job Job;
typedef struct Resource Resource;
typedef struct Watch Watch;

// Drivers take a shader as SPIR-V, a binary form. The library shaderc makes it from GLSL.
typedef struct {
    uint32_t *words;
    size_t count;
} Spirv;

// The keys, the pointer, the clock and the view.
typedef struct Controls Controls;

// What the user has asked of the host since the last frame.
typedef struct {
    bool screenshot;
    bool reload;
    bool reseed;
} Requests;

// The time and the view of one frame.
typedef struct {
    Push push;
    bool paused;
} Moment;

// A shader's text with its includes pasted in, and the file and line that each line came from.
typedef struct Source Source;

// Enough to tell one reading of the files from another.
typedef struct {
    uint64_t digest;
    size_t size;
    bool unfinished; // a file is missing, empty or cut off, as in the middle of a save
} Fingerprint;

// The plumbing that the lesson calls. Those that return bool print the reason when they fail.

// Reads the command line, or exits.
static Options options_parse(char **argv);
// The path of a file that comes with the course, such as STAGE "/copy.comp".
static const char *shipped_path(const char *program, const char *name, char path[MAX_PATH_BYTES]);
// Gets the process ready, and makes sure that every file that the options name can be written.
static bool process_prepare(const Options *options);
// The workgroup size that a shader declares.
static void spirv_local_size(const Spirv *spirv, uint32_t size[3]);
// Listens to a window, or with none stays at rest.
static Controls *controls_create(const Options *options, GLFWwindow *window);
static void controls_destroy(Controls *controls);
// Looks at the keys that were pressed since the last frame.
static Requests controls_requests(const Controls *controls);
// The size that the picture should have: the window's, unless something holds it.
static VkExtent2D controls_size(const Controls *controls, const Job *job, VkExtent2D window);
// Where a picture goes in a window: centred, and as large as fits with its shape intact.
static VkRect2D picture_place(VkExtent2D picture, VkExtent2D window);
// Moves the clock and the view on by one frame.
static Moment controls_advance(Controls *controls, const Job *job);
// Shows the frame rate and the GPU's times in the title, or the progress on a terminal.
static void controls_report(Controls *controls, const Job *job, const Watch *watch,
                            const Commands *timed, uint32_t frames_left);
// Whether the user has closed the window, or pressed Esc or Ctrl-C.
static bool should_stop(GLFWwindow *window);
// Whether a message is one that some validation layers give wrongly.
static bool is_false_hazard(const char *message);
// A name for a screenshot that no file has yet.
static const char *screenshot_path(char path[32]);
// Puts the clock and the view back to their start.
static void controls_reset(Controls *controls);
// The host's clock.
static double seconds_now(void);
// Reads a shader and its includes. It prints nothing, since it runs many times a second.
static Source *source_read(const char *path);
static void source_free(Source *source);
// Hashes the text, so that a change can be noticed.
static Fingerprint source_fingerprint(const Source *source);
// Whether every file could be read.
static bool source_check(const Source *source);
// Reads the directives.
static bool header_parse(const Source *source, const Options *options,
                         const VkPhysicalDeviceProperties *device, VkExtent2D size, Header *header);
// Compiles a source, with macros that describe the device and name the pass. The caller frees the
// words.
static bool shader_compile(const Gpu *gpu, const Options *options, const Source *source,
                           const Header *header, uint32_t pass, Spirv *spirv);
// Reflection: reads what a module needs, and refuses it if the device or the resources lack that.
static bool spirv_check(const Gpu *gpu, const Resource *resources, const Source *source,
                        const Spirv *spirv);
// Opens a message with the file and line that a line of the source came from.
static void source_blame(const Source *source, uint32_t line);
#define REFUSE_LINE(source, line, ...) (source_blame(source, line), REFUSE(__VA_ARGS__))
// A header with a picture and no pass.
static Header header_blank(VkExtent2D size);
// Whether --load, or --dump, names any binding.
static bool any_file(const char *const paths[MAX_BINDINGS]);
// Whether the header has the bindings that --load and --dump name, at the sizes of the files.
static bool files_fit(const Options *options, const Header *header);
// Says so if this device gets fewer particles than the shader asks for.
static void header_announce(const Header *header, const VkPhysicalDeviceProperties *device);
// Reads a file for --load, as the bytes of this resource.
static bool load_read(const char *path, const Resource *resource, void *bytes);
// Writes JSON. `samples` has a row of --frames wall times, and then such a row for each pass.
static bool bench_write(const Options *options, const char *device, const Header *header,
                        double *samples);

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
    if (is_false_hazard(data->pMessage)) return VK_FALSE;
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
    // A window needs the surface extensions of this platform, which GLFW knows.
    const char **const needed =
        options->headless ? NULL : glfwGetRequiredInstanceExtensions(&count);
    if (needed) memcpy((void *)extensions, (const void *)needed, count * sizeof *needed);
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

// ---- Features -----------------------------------------------------------------------------------

// A saved shader may use anything, and a device's features are fixed when it is created. So we
// enable each flag in the table below that it has, and check each save against those. These four
// structs hold one flag for each feature, and form a pNext chain.
typedef struct {
    VkPhysicalDeviceFeatures2 v10;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
} Features;

// A capability is SPIR-V's name for something optional, such as 64-bit floats. A module lists those
// that it uses, and most of them need a feature of the device.
typedef struct {
    const char *name;                // NULL for a feature that no capability stands for
    uint32_t number;                 // by which a module names it
    size_t flag;                     // where in Features its flag lies; 0 if it needs none
    const char *macro;               // tells the shader whether the device has it
    VkSubgroupFeatureFlags subgroup; // the subgroup operations that it needs
    bool never;                      // we do not enable it, and list it only to refuse it by name
} Capability;

// Each of these macros sets one field of a row. Skim the table: its rows are there to be looked up.
#define ALWAYS .flag = 0
#define FLAG(member) .flag = offsetof(Features, member)
#define SUBGROUP(operations) .subgroup = VK_SUBGROUP_FEATURE_##operations##_BIT

static const Capability CAPABILITIES[] = {
    {"Matrix", 0, ALWAYS},
    {"Shader", 1, ALWAYS},
    {"Float16", 9, FLAG(v12.shaderFloat16)},
    {"Float64", 10, FLAG(v10.features.shaderFloat64), "HAS_FLOAT64"},
    {"Int64", 11, FLAG(v10.features.shaderInt64), "HAS_INT64"},
    {"Int64Atomics", 12, FLAG(v12.shaderBufferInt64Atomics), "HAS_ATOMIC64"},
    {"Int16", 22, FLAG(v10.features.shaderInt16)},
    {"Int8", 39, FLAG(v12.shaderInt8)},
    {"StorageImageExtendedFormats", 49, ALWAYS},
    {"ImageQuery", 50, ALWAYS},
    {"StorageImageReadWithoutFormat", 55, ALWAYS},
    {"StorageImageWriteWithoutFormat", 56, ALWAYS},
    {"GroupNonUniform", 61, SUBGROUP(BASIC)},
    {"GroupNonUniformVote", 62, SUBGROUP(VOTE)},
    {"GroupNonUniformArithmetic", 63, SUBGROUP(ARITHMETIC)},
    {"GroupNonUniformBallot", 64, SUBGROUP(BALLOT)},
    {"GroupNonUniformShuffle", 65, SUBGROUP(SHUFFLE)},
    {"GroupNonUniformShuffleRelative", 66, SUBGROUP(SHUFFLE_RELATIVE)},
    {"GroupNonUniformClustered", 67, SUBGROUP(CLUSTERED)},
    {"GroupNonUniformQuad", 68, SUBGROUP(QUAD)},
    {"StorageBuffer16BitAccess", 4433, FLAG(v11.storageBuffer16BitAccess)},
    {"StorageBuffer8BitAccess", 4448, FLAG(v12.storageBuffer8BitAccess)},
    {"ShaderClockKHR", 5055, .never = true},
    {"VulkanMemoryModel", 5345, FLAG(v12.vulkanMemoryModel)},
    {"VulkanMemoryModelDeviceScope", 5346, FLAG(v12.vulkanMemoryModelDeviceScope)},
    {"PhysicalStorageBufferAddresses", 5347, .never = true},
    {"AtomicFloat32AddEXT", 6033, .never = true},
    // These widen what the capabilities above allow, and have none of their own.
    {FLAG(v12.shaderSharedInt64Atomics)},
    {FLAG(v12.shaderSubgroupExtendedTypes)},
    {FLAG(v12.subgroupBroadcastDynamicId)},
    {FLAG(v12.scalarBlockLayout)},
    {FLAG(v13.subgroupSizeControl)},
    {FLAG(v13.shaderZeroInitializeWorkgroupMemory)},
};

static void features_link(Features *features)
{
    features->v10.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    features->v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    features->v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    features->v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    features->v10.pNext = &features->v11;
    features->v11.pNext = &features->v12;
    features->v12.pNext = &features->v13;
}

// Turns on each flag in the table that the device has.
static void features_enable(VkPhysicalDevice physical, Features *enabled)
{
    Features offered = {0};
    features_link(&offered);
    features_link(enabled);
    vkGetPhysicalDeviceFeatures2(physical, &offered.v10);
    for (uint32_t i = 0; i < LENGTH(CAPABILITIES); i++) {
        const size_t flag = CAPABILITIES[i].flag;
        if (flag) memcpy((char *)enabled + flag, (char *)&offered + flag, sizeof(VkBool32));
    }
}

// The invocations of a workgroup run in subgroups, whose members can exchange values directly.
typedef struct {
    uint32_t size;
    VkSubgroupFeatureFlags operations;
    bool pinned; // the driver could pick another size, so we hold it to the one in the macro
} Subgroup;

static Subgroup subgroup_query(VkPhysicalDevice physical, const Features *enabled)
{
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
    };
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES,
        .pNext = &subgroup,
    };
    VkPhysicalDeviceProperties2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &sizes,
    };
    vkGetPhysicalDeviceProperties2(physical, &query);
    const bool varies = sizes.minSubgroupSize < sizes.maxSubgroupSize;
    const bool can_pin = enabled->v13.subgroupSizeControl &&
                         sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
    return (Subgroup){subgroup.subgroupSize, subgroup.supportedOperations, varies && can_pin};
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
    Features features;           // those that are enabled
    Subgroup subgroup;
} Gpu;

static Gpu gpu_choose(const Instance *instance, const char *wanted, VkSurfaceKHR surface)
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
            VkBool32 presents = VK_FALSE;
            if (surface && can & VK_QUEUE_GRAPHICS_BIT) // a blit needs such a queue
                VK_CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical, gpu.family, surface,
                                                              &presents));
            if (surface && !presents) continue;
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
    uint32_t count = has_extension(gpu->physical, extensions[0]) ? 1 : 0;
    if (!options->headless) extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    // Robust access makes a shader's out-of-bounds write harmless to the rest of memory.
    const VkPhysicalDeviceFeatures basic = {.robustBufferAccess = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features modern = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .robustImageAccess = VK_TRUE,
        .synchronization2 = VK_TRUE,
        .maintenance4 = VK_TRUE, // some compilers state the workgroup size in a way that needs it
    };
    gpu->features = (Features){.v10.features = basic, .v13 = modern};
    features_enable(gpu->physical, &gpu->features);
    gpu->subgroup = subgroup_query(gpu->physical, &gpu->features);
    VK_CHECK(vkCreateDevice(gpu->physical, &(VkDeviceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &gpu->features.v10,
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

// Names an object in the validation layer's messages.
static void gpu_label(const Gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    const PFN_vkSetDebugUtilsObjectNameEXT label =
        (PFN_vkSetDebugUtilsObjectNameEXT)vkGetDeviceProcAddr(gpu->device,
                                                              "vkSetDebugUtilsObjectNameEXT");
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = name,
    };
    if (label && handle) VK_CHECK(label(gpu->device, &info));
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
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, // so it can be recorded again
        .queueFamilyIndex = gpu->family,
    }, NULL, &commands.pool));
    VK_CHECK(vkAllocateCommandBuffers(gpu->device, &(VkCommandBufferAllocateInfo){
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = commands.pool,
        .commandBufferCount = 1,
    }, &commands.buffer));
    VK_CHECK(vkCreateFence(gpu->device, &(VkFenceCreateInfo){
        .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
        .flags = VK_FENCE_CREATE_SIGNALED_BIT, // the first frame has nothing to wait for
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

// A fence tells the host that work is done; a semaphore tells other work. Semaphores may be null.
static void commands_submit(const Gpu *gpu, const Commands *commands, VkSemaphore before_transfers,
                            VkSemaphore when_done)
{
    VK_CHECK(vkEndCommandBuffer(commands->buffer));
    VK_CHECK(vkResetFences(gpu->device, 1, &commands->done)); // only now is a signal sure to follow
    VK_CHECK(vkQueueSubmit2(gpu->queue, 1, &(VkSubmitInfo2){
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
            .commandBuffer = commands->buffer,
        },
        .waitSemaphoreInfoCount = before_transfers ? 1 : 0,
        .pWaitSemaphoreInfos = &(VkSemaphoreSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = before_transfers,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, // shaders may start earlier
        },
        .signalSemaphoreInfoCount = when_done ? 1 : 0,
        .pSignalSemaphoreInfos = &(VkSemaphoreSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = when_done,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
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
    commands_submit(gpu, commands, VK_NULL_HANDLE, VK_NULL_HANDLE);
    commands_wait(gpu, commands);
    commands_destroy(gpu, commands);
}

// vkQueueWaitIdle has no time-out, so an empty submission, which has one, goes first.
static void gpu_idle(const Gpu *gpu)
{
    Commands nothing = commands_create(gpu);
    commands_begin(&nothing);
    commands_finish(gpu, &nothing);
    VK_CHECK(vkQueueWaitIdle(gpu->queue));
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
    if (resource->kind == STORAGE_BUFFER)
        vkCmdFillBuffer(cmd, resource->buffer, 0, VK_WHOLE_SIZE, 0);
    if (resource->image)
        vkCmdClearColorImage(cmd, resource->image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0},
                             1, &WHOLE_IMAGE);
}

static void resource_copy(VkCommandBuffer cmd, const Resource *from, const Resource *to)
{
    const VkExtent2D size = from->image ? from->extent : to->extent;
    const VkBufferImageCopy rows = {
        .imageSubresource = COLOR_LAYER,
        .imageExtent = {size.width, size.height, 1},
    };
    if (from->image)
        vkCmdCopyImageToBuffer(cmd, from->image, VK_IMAGE_LAYOUT_GENERAL, to->buffer, 1, &rows);
    else if (to->image)
        vkCmdCopyBufferToImage(cmd, from->buffer, to->image, VK_IMAGE_LAYOUT_GENERAL, 1, &rows);
    else vkCmdCopyBuffer(cmd, from->buffer, to->buffer, 1, &(VkBufferCopy){.size = from->size});
}

// Brings a resource's bytes to a new staging buffer, which the caller destroys.
static bool resource_download(const Gpu *gpu, const Resource *from, Resource *staging)
{
    *staging = (Resource){.kind = STAGING_BUFFER, .size = from->size};
    if (!buffer_create(gpu, staging)) return false;
    Commands commands = commands_create(gpu);
    VkCommandBuffer cmd = commands_begin(&commands);
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    barrier(cmd, TRANSFER_WRITE, TRANSFER_READ); // a clear or a load may have written it last
    resource_copy(cmd, from, staging);
    // Invariant host-barrier: the fence says that the copy is over, but only this makes it visible.
    barrier(cmd, TRANSFER_WRITE, HOST_READ);
    commands_finish(gpu, &commands);
    return true;
}

static bool resource_same(const Resource *a, const Resource *b)
{
    return a->buffer == b->buffer && a->image == b->image;
}

// Fills a resource from a file, by way of a staging buffer.
static bool resource_load(const Gpu *gpu, const char *path, const Resource *resource)
{
    Resource staging = {.kind = STAGING_BUFFER, .size = resource->size};
    const bool ok = buffer_create(gpu, &staging) && load_read(path, resource, staging.mapped);
    Commands commands = commands_create(gpu);
    VkCommandBuffer cmd = commands_begin(&commands);
    barrier(cmd, SHADER_WRITE, TRANSFER_WRITE); // or seeding could land on top of the file's bytes
    if (ok) resource_copy(cmd, &staging, resource);
    barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
    commands_finish(gpu, &commands);
    resource_destroy(gpu, &staging);
    return ok;
}

// ---- Pipelines ----------------------------------------------------------------------------------

// The layout says what kind of resource is at each binding, and the pipeline is the shader as the
// GPU's machine code.
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipelines[MAX_PASSES];
    uint32_t local_sizes[MAX_PASSES][3];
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
    for (uint32_t i = 0; i < MAX_PASSES; i++)
        vkDestroyPipeline(gpu->device, program->pipelines[i], NULL);
    vkDestroyPipelineLayout(gpu->device, program->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, program->set_layout, NULL);
}

// A descriptor set says which resource is at each binding, for the dispatches that follow.
static void program_bind(const Gpu *gpu, const Commands *commands, const Program *program,
                         const Resource resources[MAX_BINDINGS])
{
    VK_CHECK(vkResetDescriptorPool(gpu->device, commands->descriptors, 0)); // frees the last set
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
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = gpu->subgroup.size,
    };
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.pNext = gpu->subgroup.pinned ? &subgroup : NULL,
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

// The source is compiled once for each pass, and a macro tells it which.
static bool program_compile(const Gpu *gpu, const Options *options, const Source *source,
                            const Resource resources[MAX_BINDINGS], const Header *header,
                            uint32_t pass, Program *program)
{
    Spirv spirv = {0};
    bool ok = shader_compile(gpu, options, source, header, pass, &spirv);
    // A driver trusts us, and may crash on a shader that asks for what is not there.
    ok = ok && spirv_check(gpu, resources, source, &spirv);
    ok = ok && pipeline_create(gpu, program->layout, &spirv, &program->pipelines[pass]);
    spirv_local_size(&spirv, program->local_sizes[pass]);
    const char *const name = header->passes[pass].name;
    gpu_label(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)program->pipelines[pass], name);
    if (!ok && header->pass_count > 1) SAY("  (in the pass %s)", name);
    free(spirv.words);
    return ok;
}

// A dispatch has only so many workgroups along an axis, on some devices 65,535.
static bool check_dispatch_limits(const Gpu *gpu, const Source *source, const Header *header,
                                  const Program *program)
{
    for (uint32_t i = 0; i < header->pass_count; i++) {
        const Pass *const pass = &header->passes[i];
        const uint32_t *const group = program->local_sizes[i];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t groups = groups_for(pass->threads[axis], group[axis]);
            const uint32_t limit = gpu->about.limits.maxComputeWorkGroupCount[axis];
            if (groups <= limit) continue;
            return REFUSE_LINE(source, pass->line,
                               "the pass %s needs %u workgroups; the device's limit is %u",
                               pass->name, groups, limit);
        }
    }
    return true;
}

// ---- State --------------------------------------------------------------------------------------

// Invariant target-per-frame: while one frame's picture is being blitted, the next frame is already
// drawing. So there are two targets, which trade places; the idle one waits past the last binding.
enum { SPARE_TARGET = MAX_BINDINGS };

// A shader's resources, by binding. The one at binding 0 is the target, which it draws on.
typedef struct {
    VkExtent2D size;
    Resource resources[MAX_BINDINGS + 1];
} State;

static bool same_size(VkExtent2D a, VkExtent2D b)
{
    return a.width == b.width && a.height == b.height;
}

// Describes what a header wants. A resource of the old state that still fits is shared with it, so
// that a simulation goes on through a reload or a resize.
static State state_describe(const Header *header, const State *old)
{
    State state = {.size = header->size};
    const bool resized = !same_size(old->size, state.size);
    for (uint32_t b = 0; b < LENGTH(state.resources); b++) {
        const Binding *const wanted = &header->bindings[b == SPARE_TARGET ? 0 : b];
        const Resource *const has = &old->resources[b];
        const bool fits = has->memory && has->kind == wanted->kind && has->size == wanted->size &&
                          has->format == wanted->format && !(resized && wanted->follows_picture);
        const Resource fresh = {
            .kind = wanted->kind,
            .size = wanted->size,
            .format = wanted->format,
            .extent = wanted->extent,
        };
        state.resources[b] = fits ? *has : fresh;
    }
    return state;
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
        if (resource->memory) continue; // shared with the old state
        ok = resource->kind == STORAGE_IMAGE ? image_create(gpu, resource)
                                             : buffer_create(gpu, resource);
        if (!ok) break;
        char name[32];
        snprintf(name, sizeof name, "made for binding %u", b == SPARE_TARGET ? 0 : b);
        gpu_label(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)resource->image, name);
        gpu_label(gpu, VK_OBJECT_TYPE_BUFFER, (uint64_t)resource->buffer, name);
        // Invariant image-layout: an image starts UNDEFINED, and a shader may store only to
        // GENERAL. Copies and blits accept GENERAL too, so it stays there.
        if (resource->image)
            transition(cmd, resource->image, NO_USE, VK_IMAGE_LAYOUT_UNDEFINED, TRANSFER_WRITE,
                       VK_IMAGE_LAYOUT_GENERAL);
        resource_zero(cmd, resource);
    }
    barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
    barrier(cmd, TRANSFER_WRITE, TRANSFER_READ); // a target that no shader drew on may be read
    // Seeding zeroes them again, and even two writes need an order.
    barrier(cmd, TRANSFER_WRITE, TRANSFER_WRITE);
    commands_finish(gpu, &commands);
    return ok;
}

// Destroys the resources that `kept` does not hold as well.
static void state_destroy(const Gpu *gpu, const State *state, const State *kept)
{
    for (uint32_t b = 0; b < LENGTH(state->resources); b++)
        if (!resource_same(&state->resources[b], &kept->resources[b]))
            resource_destroy(gpu, &state->resources[b]);
}

static bool size_fits(const Gpu *gpu, VkExtent2D size)
{
    const uint32_t side = gpu->about.limits.maxImageDimension2D;
    return (size.width <= side && size.height <= side) ||
           REFUSE("--size %ux%u: the device's limit is %u a side", size.width, size.height, side);
}

static void state_swap(State *state, uint32_t a, uint32_t b)
{
    const Resource held = state->resources[a];
    state->resources[a] = state->resources[b];
    state->resources[b] = held;
}

static void state_zero(VkCommandBuffer cmd, const State *state, const bool chosen[MAX_BINDINGS])
{
    if (!memchr(chosen, true, MAX_BINDINGS)) return;
    barrier(cmd, SHADER_WRITE, TRANSFER_WRITE);
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (chosen[b]) resource_zero(cmd, &state->resources[b]);
    barrier(cmd, TRANSFER_WRITE, SHADER_ACCESS);
}

// ---- Job ----------------------------------------------------------------------------------------

// A shader, ready to run.
typedef struct Job {
    State state;
    Program program;
    VkExtent2D refused; // a size that could not be had, and is not tried again
    Header header;
    Source *source;      // kept, because sizes are worked out again after a resize
    bool seeded;         // the seeding passes have run
    bool load_pending;   // --load has not succeeded, so the state is not the user's
    uint32_t next_frame; // the --start-frame that continues from a dump
} Job;

// Any save may be wrong. So this builds beside the running job, and takes its place only once
// nothing more can fail.
// Without `compile`, as on a resize, the pipelines stay.
static bool job_replace(const Gpu *gpu, const Options *options, const Source *source,
                        const Header *header, State state, bool compile, Job *job)
{
    Program program = compile ? program_create(gpu, state.resources) : job->program;
    bool ok = true;
    for (uint32_t i = 0; compile && ok && i < header->pass_count; i++)
        ok = program_compile(gpu, options, source, state.resources, header, i, &program);
    ok = ok && check_dispatch_limits(gpu, source, header, &program) && state_create(gpu, &state);
    if (!ok) {
        if (compile) program_destroy(gpu, &program);
        state_destroy(gpu, &state, &job->state);
        return false;
    }
    // Invariant idle-before-swap: Vulkan does not count references. Frames in flight still run the
    // old program, and destroying it under them is our fault, so we wait for them to end.
    gpu_idle(gpu);
    if (compile) program_destroy(gpu, &job->program);
    state_destroy(gpu, &job->state, &state);
    job->state = state;
    job->program = program;
    job->header = *header;
    job->refused = (VkExtent2D){0}; // this shader may fit where the last did not
    return true;
}

// Source, header, SPIR-V, pipeline. If any step fails, it says why and the job stays as it was.
static bool job_load(const Gpu *gpu, const Options *options, const Source *source, Job *job)
{
    Header header;
    if (!source_check(source)) return false;
    if (!header_parse(source, options, &gpu->about, job->state.size, &header)) return false;
    if (!job->header.capped) header_announce(&header, &gpu->about);
    const State state = state_describe(&header, &job->state);
    bool kept = true; // the simulation goes on if it needs nothing new
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const bool is_new = state.resources[b].size && !state.resources[b].memory;
        if (is_new || header.bindings[b].swaps != job->header.bindings[b].swaps) kept = false;
    }
    if (!files_fit(options, &header)) return false;
    if (!job_replace(gpu, options, source, &header, state, true, job)) return false;
    if (!kept) job->seeded = false;
    return true;
}

// If the new size cannot be had, the old picture goes on, scaled.
static void job_resize(const Gpu *gpu, const Options *options, VkExtent2D size, Job *job)
{
    if (same_size(size, job->state.size) || same_size(size, job->refused)) return;
    job->refused = size; // until it has succeeded
    if (!size_fits(gpu, size)) return;
    Header header = header_blank(size);
    if (job->source && !header_parse(job->source, options, &gpu->about, size, &header)) return;
    const State state = state_describe(&header, &job->state);
    job_replace(gpu, options, job->source, &header, state, false, job);
}

// ---- Reloading ----------------------------------------------------------------------------------

// Invariant compare-contents: editors save by writing, renaming or replacing, and file times can be
// a second coarse. Reading the files again is right for all of them.
typedef struct Watch {
    char path[MAX_PATH_BYTES];
    uint64_t tried; // the digest of the last source that was loaded or refused
    uint64_t seen;  // and that of the last one that was read
    double looked_at, next_look;
    double changed_after; // the last look that still found the old contents
    double saved_at;      // the earliest that the save can have happened; 0 once it is reported
    bool failed;          // the last save was refused
} Watch;

// Reads the shader every few milliseconds, and loads it if it has changed, or if forced to.
static void watch_poll(const Gpu *gpu, const Options *options, bool forced, Watch *watch, Job *job)
{
    const double now = seconds_now();
    if (!forced && now < watch->next_look) return;
    Source *const source = source_read(watch->path);
    const Fingerprint found = source_fingerprint(source);
    watch->next_look = now + fmax(0.005, (double)found.size / 20e6); // at most 20 MB a second
    if (found.digest != watch->seen || forced) watch->changed_after = watch->looked_at;
    watch->seen = found.digest;
    watch->looked_at = now;
    // A file that is caught in the middle of a save gets a moment to become whole.
    const bool settled = !found.unfinished || now > watch->changed_after + 0.3;
    const bool due = forced || (found.digest != watch->tried && settled);
    if (due) {
        watch->tried = found.digest;
        watch->failed = !job_load(gpu, options, source, job);
        watch->saved_at = watch->failed ? 0 : watch->changed_after;
    }
    const bool loaded = due && !watch->failed;
    source_free(loaded ? job->source : source);
    if (loaded) job->source = source;
}

// Called with the first frame after a reload. Its fence tells when the new pixels exist.
static void watch_report(const Gpu *gpu, Commands *frame, Watch *watch)
{
    commands_wait(gpu, frame);
    SAY("reloaded %s: %.0f ms from save to pixels", watch->path,
        1e3 * (seconds_now() - watch->saved_at));
    watch->saved_at = 0;
}

// ---- Passes -------------------------------------------------------------------------------------

// Whether any pass runs at one of these times.
static bool has_pass(const Header *header, uint32_t when)
{
    for (uint32_t i = 0; i < header->pass_count; i++)
        if (header->passes[i].when & when) return true;
    return false;
}

static void pass_record(VkCommandBuffer cmd, const Job *job, uint32_t index, Push push)
{
    const Pass *const pass = &job->header.passes[index];
    const uint32_t *const threads = pass->threads;
    const uint32_t *const group = job->program.local_sizes[index];
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, job->program.pipelines[index]);
    vkCmdPushConstants(cmd, job->program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push,
                       &push);
    vkCmdDispatch(cmd, groups_for(threads[0], group[0]), groups_for(threads[1], group[1]),
                  groups_for(threads[2], group[2]));
    // Invariant pass-barrier: the next dispatch, even a frame later, reads what this wrote.
    barrier(cmd, SHADER_WRITE, SHADER_ACCESS);
}

// Runs the passes of one kind, outside of any frame.
static void job_run_now(const Gpu *gpu, const Job *job, Push push, When when,
                        const bool zeroed[MAX_BINDINGS])
{
    Commands commands = commands_create(gpu);
    VkCommandBuffer cmd = commands_begin(&commands);
    barrier(cmd, TRANSFER_READ, TRANSFER_WRITE); // the last frame's blit may still read the target
    state_zero(cmd, &job->state, zeroed);
    program_bind(gpu, &commands, &job->program, job->state.resources);
    for (uint32_t i = 0; i < job->header.pass_count; i++)
        if (job->header.passes[i].when == when) pass_record(cmd, job, i, push);
    commands_finish(gpu, &commands);
}

// Fills the bindings that --load names. Of a pair that swaps, one file fills both.
static bool job_fill_from_files(const Gpu *gpu, const Options *options, const Job *job)
{
    bool ok = true;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const Binding *const binding = &job->header.bindings[b];
        const char *const path = options->loads[b];
        if (path) ok &= resource_load(gpu, path, &job->state.resources[b]);
        if (path && binding->swaps && !options->loads[binding->partner])
            ok &= resource_load(gpu, path, &job->state.resources[binding->partner]);
    }
    const Resource *const spare = &job->state.resources[SPARE_TARGET]; // the first frame's target
    if (options->loads[0] && spare->image) ok &= resource_load(gpu, options->loads[0], spare);
    return ok;
}

// Brings the state to where a frame can start from. It fails only if a file cannot be loaded.
static bool job_prepare(const Gpu *gpu, const Options *options, const Moment *moment, Job *job)
{
    if (job->seeded || job->header.pass_count == 0) return true;
    // A continued run seeds what no file fills, and does so as the first run did, at frame 0.
    Push push = moment->push;
    if (push.frame == options->start_frame) {
        push.frame = 0;
        push.time = 0;
    }
    bool zeroed[MAX_BINDINGS];
    memset(zeroed, true, sizeof zeroed);
    // Keep the picture while paused, since no pass may run to draw it again.
    if (moment->paused && job->state.resources[0].image) zeroed[0] = false;
    job_run_now(gpu, job, push, WHEN_SEEDING, zeroed);
    job->seeded = true;
    job->next_frame = moment->push.frame;
    job->load_pending = !job_fill_from_files(gpu, options, job);
    return !job->load_pending;
}

// Records one frame's passes, with a timestamp before them and after each.
static void job_record(const Gpu *gpu, Commands *commands, Push push, bool paused, Job *job)
{
    VkCommandBuffer cmd = commands_begin(commands);
    const Header *const header = &job->header;
    const uint32_t due = paused ? WHEN_DRAWING : WHEN_DRAWING | WHEN_RUNNING;
    if (!has_pass(header, due)) return; // the last picture stays
    // Every particle reads all the others, so none may be moved in place: the last frame's output
    // becomes this frame's input.
    for (uint32_t b = 0; b < MAX_BINDINGS && !paused; b++)
        if (header->bindings[b].swaps) state_swap(&job->state, b, header->bindings[b].partner);
    state_swap(&job->state, 0, SPARE_TARGET);
    program_bind(gpu, commands, &job->program, job->state.resources);
    commands_stamp(gpu, commands);
    bool zeroed[MAX_BINDINGS];
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        zeroed[b] = header->bindings[b].clear && (!paused || header->bindings[b].draw);
    state_zero(cmd, &job->state, zeroed);
    for (uint32_t i = 0; i < header->pass_count; i++) {
        if (header->passes[i].when & due) pass_record(cmd, job, i, push);
        commands_stamp(gpu, commands);
    }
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

// Writes the bindings that --dump names. Of a pair that swaps, the partner was filled last.
static bool dumps_save(const Gpu *gpu, const Options *options, const Job *job)
{
    // A dump is often the file that was to be loaded, and this state must not replace it.
    if (job->load_pending) return REFUSE("--load did not succeed, so nothing is dumped");
    bool ok = true;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        if (!options->dumps[b]) continue;
        if (!job->seeded) return REFUSE("--dump: no frame ran, so nothing was written");
        const Binding *const binding = &job->header.bindings[b];
        const Resource *const from = &job->state.resources[binding->swaps ? binding->partner : b];
        Resource staging;
        ok &= resource_download(gpu, from, &staging) &&
              output_write(options->dumps[b], staging.mapped, from->size);
        resource_destroy(gpu, &staging);
    }
    const uint32_t next = job->next_frame;
    if (ok && any_file(options->dumps))
        SAY("to continue, --load what was dumped, with --start-frame %u", next);
    return ok;
}

// When an X11 display goes away, its library calls exit() from inside GLFW. The device still works,
// so an exit handler writes the dumps. It takes no arguments, which is why this is a global.
typedef struct {
    const Gpu *gpu;
    const Options *options;
    const Job *job;
} Running;
static Running running;

static void on_early_exit(void)
{
    if (!running.job) return;
    dumps_save(running.gpu, running.options, running.job);
    FAIL(EXIT_RUN_FAILED, "the run ended because its window was lost");
}

// ---- Window -------------------------------------------------------------------------------------

#define TRY_HEADLESS "try --headless --capture FILE"

// With --headless both are null.
typedef struct {
    GLFWwindow *handle;
    VkSurfaceKHR surface; // the window, as Vulkan knows it
} Window;

static void on_glfw_error(int code, const char *message)
{
    (void)code;
    SAY("GLFW: %s", message);
}

// Before the instance, which asks GLFW for its extensions.
static Window window_create(const Options *options)
{
    if (options->headless) return (Window){0};
    glfwSetErrorCallback(on_glfw_error);
    if (!glfwInit()) FAIL(EXIT_RUN_FAILED, "no display: " TRY_HEADLESS);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API); // no OpenGL context
    GLFWwindow *const handle =
        glfwCreateWindow((int)options->size.width, (int)options->size.height, STAGE, NULL, NULL);
    if (!handle) FAIL(EXIT_RUN_FAILED, "cannot open a window: " TRY_HEADLESS);
    return (Window){.handle = handle};
}

static void window_destroy(const Instance *instance, const Window *window)
{
    if (!window->handle) return;
    vkDestroySurfaceKHR(instance->handle, window->surface, NULL);
    glfwDestroyWindow(window->handle);
}

// ---- Swapchain ----------------------------------------------------------------------------------

// The images that the window system lends us, one at a time, to show in the window.
typedef struct {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    int window_pixels[2]; // the window's size when this was made
    bool stale;           // it must be made again
    uint32_t count, current;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore acquired[FRAMES_IN_FLIGHT];
    // Invariant present-semaphore: a present has no fence, so only acquiring the same image again
    // proves that its semaphore is free. Hence one per image, not one per frame.
    VkSemaphore ready[MAX_SWAPCHAIN_IMAGES];
} Swapchain;

// Invariant unorm-surface: the target already holds display-encoded colour, and a blit to an _SRGB
// format would encode it again.
static VkSurfaceFormatKHR surface_format(const Gpu *gpu, VkSurfaceKHR surface)
{
    static const VkFormat wanted[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
                                      VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                      VK_FORMAT_A2R10G10B10_UNORM_PACK32};
    VkSurfaceFormatKHR offered[256];
    uint32_t count = LENGTH(offered);
    VK_CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, surface, &count, offered));
    for (uint32_t w = 0; w < LENGTH(wanted); w++)
        for (uint32_t i = 0; i < count; i++)
            if (offered[i].format == wanted[w] &&
                offered[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return offered[i];
    FAIL(EXIT_RUN_FAILED,
         "the window offers no UNORM format, and an sRGB one would show wrong "
         "colours: " TRY_HEADLESS);
}

static void swapchain_destroy(const Gpu *gpu, const Swapchain *swapchain)
{
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroySemaphore(gpu->device, swapchain->acquired[i], NULL);
    for (uint32_t i = 0; i < swapchain->count; i++)
        vkDestroySemaphore(gpu->device, swapchain->ready[i], NULL);
    if (swapchain->handle) vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
}

// Replaces the swapchain, unless the surface has no area.
static bool swapchain_create(const Gpu *gpu, VkSurfaceKHR surface, const int pixels[2],
                             Swapchain *swapchain)
{
    gpu_idle(gpu);
    const VkSurfaceFormatKHR format = surface_format(gpu, surface);
    VkSurfaceCapabilitiesKHR can;
    VK_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, surface, &can));
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        FAIL(EXIT_RUN_FAILED, "the window cannot be blitted to (no TRANSFER_DST): " TRY_HEADLESS);
    VkExtent2D size = can.currentExtent;
    if (size.width == UINT32_MAX) { // Wayland leaves the size to us
        const VkExtent2D least = can.minImageExtent, most = can.maxImageExtent;
        size.width = (uint32_t)fmin(fmax(pixels[0], least.width), most.width);
        size.height = (uint32_t)fmin(fmax(pixels[1], least.height), most.height);
    }
    if (size.width == 0 || size.height == 0) return false;
    Swapchain next = {.extent = size, .window_pixels = {pixels[0], pixels[1]}};
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = can.minImageCount + (can.minImageCount != can.maxImageCount),
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        // The lowest bit on offer, which is OPAQUE wherever that is.
        .compositeAlpha = can.supportedCompositeAlpha & (0 - can.supportedCompositeAlpha),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR, // in step with the display, and always offered
        .oldSwapchain = swapchain->handle,
    };
    const VkResult result = vkCreateSwapchainKHR(gpu->device, &info, NULL, &next.handle);
    if (result != VK_SUCCESS) {
        SAY("cannot make a swapchain: %s; " TRY_HEADLESS, result_text(result));
        exit(EXIT_RUN_FAILED);
    }
    next.count = LENGTH(next.images);
    VK_CHECK(vkGetSwapchainImagesKHR(gpu->device, next.handle, &next.count, next.images));
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        VK_CHECK(vkCreateSemaphore(gpu->device, &semaphore, NULL, &next.acquired[i]));
    for (uint32_t i = 0; i < next.count; i++)
        VK_CHECK(vkCreateSemaphore(gpu->device, &semaphore, NULL, &next.ready[i]));
    swapchain_destroy(gpu, swapchain);
    *swapchain = next;
    return true;
}

// Handles events and borrows an image. If it returns false there is none: try again.
static bool swapchain_acquire(const Gpu *gpu, const Window *window, uint32_t slot,
                              Swapchain *swapchain)
{
    glfwPollEvents();
    int pixels[2];
    glfwGetFramebufferSize(window->handle, &pixels[0], &pixels[1]);
    const bool hidden =
        glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED) || !pixels[0] || !pixels[1];
    const bool stale =
        swapchain->stale || memcmp(pixels, swapchain->window_pixels, sizeof pixels) != 0;
    if (hidden || (stale && !swapchain_create(gpu, window->surface, pixels, swapchain))) {
        glfwWaitEventsTimeout(0.25); // asleep, but not deaf to Ctrl-C
        return false;
    }
    const VkResult result =
        vkAcquireNextImageKHR(gpu->device, swapchain->handle, 250000000, swapchain->acquired[slot],
                              VK_NULL_HANDLE, &swapchain->current);
    swapchain->stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (!swapchain->stale) VK_CHECK(result);
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR; // a suboptimal image is still ours
}

static void swapchain_blit(VkCommandBuffer cmd, const Resource *target, const Swapchain *swapchain)
{
    VkImage image = swapchain->images[swapchain->current];
    const VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barrier(cmd, SHADER_WRITE, TRANSFER_READ);
    // Starting from the stage that waits for the acquire puts the transition after it.
    transition(cmd, image, USE(ALL_TRANSFER, 0), VK_IMAGE_LAYOUT_UNDEFINED, TRANSFER_WRITE,
               writable);
    // Whatever the picture does not cover is black.
    const VkRect2D place = picture_place(target->extent, swapchain->extent);
    if (!same_size(place.extent, swapchain->extent)) {
        vkCmdClearColorImage(cmd, image, writable, &(VkClearColorValue){0}, 1, &WHOLE_IMAGE);
        barrier(cmd, TRANSFER_WRITE, TRANSFER_WRITE);
    }
    // Invariant blit-converts: the window's format is often BGRA. A copy would move bytes, and
    // swap red with blue. A blit converts them, and scales too.
    const VkImageBlit whole = {
        .srcSubresource = COLOR_LAYER,
        .srcOffsets[1] = {(int32_t)target->extent.width, (int32_t)target->extent.height, 1},
        .dstSubresource = COLOR_LAYER,
        .dstOffsets[0] = {place.offset.x, place.offset.y, 0},
        .dstOffsets[1] = {place.offset.x + (int32_t)place.extent.width,
                          place.offset.y + (int32_t)place.extent.height, 1},
    };
    vkCmdBlitImage(cmd, target->image, VK_IMAGE_LAYOUT_GENERAL, image, writable, 1, &whole,
                   VK_FILTER_NEAREST);
    // No access follows on our side: the `ready` semaphore hands the pixels to the present.
    transition(cmd, image, TRANSFER_WRITE, writable, USE(ALL_COMMANDS, 0),
               VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

// Ends a frame's commands with the blit, submits them, and hands the image back to be shown.
static void swapchain_present(const Gpu *gpu, Commands *commands, uint32_t slot,
                              const Resource *target, Swapchain *swapchain)
{
    VkSemaphore ready = swapchain->ready[swapchain->current];
    swapchain_blit(commands->buffer, target, swapchain);
    commands_submit(gpu, commands, swapchain->acquired[slot], ready);
    // An edited shader may loop forever, and a CPU driver's present would wait with no time-out.
    if (gpu->about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) commands_wait(gpu, commands);
    const VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &ready,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->current,
    };
    const VkResult result = vkQueuePresentKHR(gpu->queue, &info);
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) swapchain->stale = true;
    else VK_CHECK(result);
}

// ---- Frames -------------------------------------------------------------------------------------

// The host records one frame while the GPU runs the last, so frames take turns in two slots.
typedef struct {
    Commands slots[FRAMES_IN_FLIGHT];
    uint32_t slot;       // that of the frame being recorded
    Swapchain swapchain; // stays empty without a window
} Frames;

static Frames frames_create(const Gpu *gpu)
{
    Frames frames = {0};
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) frames.slots[i] = commands_create(gpu);
    return frames;
}

static void frames_destroy(const Gpu *gpu, const Frames *frames)
{
    gpu_idle(gpu);
    swapchain_destroy(gpu, &frames->swapchain);
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++) commands_destroy(gpu, &frames->slots[i]);
}

// Takes the next slot, once the GPU is done with the frame that last used it. A window that has no
// image to lend gives NULL: then there is no frame, and nothing is drawn, counted or captured.
static Commands *frame_begin(const Gpu *gpu, const Window *window, Frames *frames)
{
    const uint32_t slot = (frames->slot + 1) % FRAMES_IN_FLIGHT;
    commands_wait(gpu, &frames->slots[slot]);
    if (window->handle && !swapchain_acquire(gpu, window, slot, &frames->swapchain)) return NULL;
    frames->slot = slot;
    return &frames->slots[slot];
}

// Push constants, passes, and then the target goes to the window if there is one.
// It fails only if a file cannot be loaded.
static bool frame_draw(const Gpu *gpu, const Options *options, Moment moment, Job *job,
                       Frames *frames)
{
    Commands *const commands = &frames->slots[frames->slot];
    const bool ok = job_prepare(gpu, options, &moment, job);
    if (!moment.paused) job->next_frame = moment.push.frame + 1;
    job_record(gpu, commands, moment.push, moment.paused, job);
    if (frames->swapchain.handle)
        swapchain_present(gpu, commands, frames->slot, &job->state.resources[0],
                          &frames->swapchain);
    else commands_submit(gpu, commands, VK_NULL_HANDLE, VK_NULL_HANDLE);
    return ok;
}

// ---- Benchmark ----------------------------------------------------------------------------------

enum { WARM_UP_FRAMES = 10 }; // a GPU raises its clock only once it has work

// Draws frames with no window, and keeps their timestamps. Those of a frame can be read only when
// its slot comes round again, so the last two turns draw nothing.
static bool bench(const Options *options, const Gpu *gpu, Controls *controls, Job *job)
{
    if (!gpu->timestamp_bits) return REFUSE("--bench: this device has no timestamps");
    const uint32_t count = options->frames, rows = job->header.pass_count + 1;
    double *const samples = MEMORY_CHECK(calloc(count, rows * sizeof *samples));
    Frames frames = frames_create(gpu);
    double before = 0;
    bool ok = true;
    for (int64_t n = -WARM_UP_FRAMES; ok && n < (int64_t)count + FRAMES_IN_FLIGHT; n++) {
        const Commands *const timed = frame_begin(gpu, &(Window){0}, &frames);
        const double now = seconds_now();
        const int64_t finished = n - FRAMES_IN_FLIGHT; // the frame that `timed` is from
        for (int64_t row = 0; finished >= 0 && row < rows; row++)
            samples[row * count + finished] = row ? timed->ms[row - 1] : 1e3 * (now - before);
        before = now;
        if (n < count) ok = frame_draw(gpu, options, controls_advance(controls, job), job, &frames);
        if (should_stop(NULL)) ok = REFUSE("--bench: interrupted");
    }
    frames_destroy(gpu, &frames);
    ok = ok && bench_write(options, gpu->about.deviceName, &job->header, samples);
    free(samples);
    return ok && (!options->capture || picture_save(gpu, job, options->capture));
}

// ---- Main ---------------------------------------------------------------------------------------

// Each turn: wait for a slot, take the input, draw, and save what was asked for.
static bool draw(const Options *options, const Gpu *gpu, const Window *window, Controls *controls,
                 Watch *watch, Job *job)
{
    Frames frames = frames_create(gpu);
    uint64_t drawn = 0;
    bool ok = true, done = false;
    while (ok && !done && !should_stop(window->handle)) {
        Commands *const commands = frame_begin(gpu, window, &frames);
        if (!commands) continue;
        const Requests asked = controls_requests(controls);
        watch_poll(gpu, options, asked.reload, watch, job);
        if (asked.reseed) job->seeded = false;
        job_resize(gpu, options, controls_size(controls, job, frames.swapchain.extent), job);
        controls_report(controls, job, watch, commands, (uint32_t)(options->frames - drawn));

        const Moment moment = controls_advance(controls, job);
        // A window stays open after a bad --load: mend the file, and press Space.
        if (!frame_draw(gpu, options, moment, job, &frames) && !window->handle) ok = false;
        if (watch->saved_at > 0) watch_report(gpu, commands, watch);
        if (!job->program.layout) { // no save has been good yet, so time has not started
            controls_reset(controls);
            continue;
        }

        const bool last = !moment.paused && ++drawn == options->frames;
        done = last && options->stop_at_last_frame;
        const bool capture = last && options->capture;
        if (capture || asked.screenshot) commands_wait(gpu, commands);
        if (capture) ok = ok && picture_save(gpu, job, options->capture);
        if (asked.screenshot) picture_save(gpu, job, screenshot_path((char[32]){0}));
    }
    frames_destroy(gpu, &frames);
    fputs(erase_line(), stderr);
    if (ok && options->capture && drawn < options->frames)
        return REFUSE("%s was not written: stopped before frame %u", options->capture,
                      options->frames);
    return ok;
}

static int run(const Options *options, const Gpu *gpu, const Window *window)
{
    char shipped[MAX_PATH_BYTES];
    const char *const path =
        options->shader ? options->shader : shipped_path(options->program, DEFAULT_SHADER, shipped);
    if (!size_fits(gpu, options->size)) return EXIT_BAD_INPUT;
    Job job = {.header = header_blank(options->size)}; // a black picture, and no passes
    job.state = state_describe(&job.header, &(State){0});
    job.load_pending = any_file(options->loads);
    const bool made = state_create(gpu, &job.state);
    int status = made ? EXIT_BAD_INPUT : EXIT_RUN_FAILED; // until the shader has loaded
    Controls *const controls = controls_create(options, window->handle);
    Watch watch = {0};
    snprintf(watch.path, sizeof watch.path, "%s", path);
    if (made) watch_poll(gpu, options, true, &watch, &job);
    if (made && (window->handle || !watch.failed)) { // a window waits for the first good save
        running = (Running){gpu, options, &job};
        atexit(on_early_exit);
        const bool ok = options->bench ? bench(options, gpu, controls, &job)
                                       : draw(options, gpu, window, controls, &watch, &job);
        running = (Running){0};
        status = dumps_save(gpu, options, &job) && ok ? EXIT_SUCCESS : EXIT_RUN_FAILED;
    }
    controls_destroy(controls);
    program_destroy(gpu, &job.program);
    state_destroy(gpu, &job.state, &(State){0});
    source_free(job.source);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    const Options options = options_parse(argv);
    if (!process_prepare(&options)) return EXIT_RUN_FAILED;
    Window window = window_create(&options);
    Instance instance;
    instance_create(&options, &instance);
    if (window.handle)
        VK_CHECK(glfwCreateWindowSurface(instance.handle, window.handle, NULL, &window.surface));
    Gpu gpu = gpu_choose(&instance, options.device, window.surface);
    gpu_create(&options, &gpu);

    const int status = run(&options, &gpu, &window);

    gpu_destroy(&gpu);
    window_destroy(&instance, &window);
    instance_destroy(&instance);
    if (window.handle) glfwTerminate(); // last: the driver may hold on to the display until now
    return instance.errors ? EXIT_RUN_FAILED : status;
}

// ==== Plumbing: nothing below calls Vulkan =======================================================

enum { MAX_SIDE = 16384, MAX_SOURCE_BYTES = 4 << 20 };
enum { MAX_INCLUDES = 256, MAX_INCLUDE_DEPTH = 32, MAX_INCLUDE_LINES = 8192 };
enum { CPU_PARTICLES = 4096, INTEGRATED_PARTICLES = 32768 };

// ---- Command line -------------------------------------------------------------------------------

static const char HELP[] =
    "usage: 06_nbody [SHADER] [options]\n"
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
    "  --particles N             override the shader's count\n"
    "  --camera X Y Z YAW PITCH  the start pose, in radians\n"
    "  --load B=FILE             fill binding B from a file after every seeding\n"
    "  --dump B=FILE             write binding B to a file after the last frame\n"
    "  --start-frame N           start the clock at frame N, to continue from dumps\n"
    "  --bench FILE              time every pass, headless, and write JSON\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n"
    "  --help                    print this\n"
    "keys:\n"
    "  drag, scroll              pan, zoom\n"
    "  drag, scroll (in 3D)      look around, set the speed\n"
    "  W A S D, Q E, Shift       fly, sink and rise, go faster\n"
    "  Home                      reset the view\n"
    "  R                         reload the shader\n"
    "  Space                     reseed, and restart the clock\n"
    "  P                         pause\n"
    "  F12                       save a screenshot\n"
    "  Esc                       quit\n";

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

static uint32_t as_whole(const char *flag, const char *value, uint32_t least)
{
    const double number = as_number(flag, value, least, UINT32_MAX);
    if (number == floor(number)) return (uint32_t)number;
    FAIL(EXIT_BAD_INPUT, "%s %s: expected a whole number", flag, value);
}

static double as_max_zoom(const char *flag, const char *value)
{
    const double zoom = as_number(flag, value, -1, 1e30);
    if (zoom > 0 || zoom == -1) return zoom > 0 ? zoom : 1e30;
    FAIL(EXIT_BAD_INPUT, "%s %s: expected a zoom above 0, or -1", flag, value);
}

// The length of the identifier that opens the text, or 0.
static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

static void add_define(const char *text, const char *defines[MAX_DEFINES + 1])
{
    const size_t length = name_length(text);
    if (length == 0 || length >= MAX_NAME_BYTES || text[length] != '=' || !text[length + 1] ||
        strpbrk(text, "\\\r\n"))
        FAIL(EXIT_BAD_INPUT, "-D %s: expected NAME=VALUE, on one line", text);
    if (defines[MAX_DEFINES - 1]) FAIL(EXIT_BAD_INPUT, "-D: more than %d", MAX_DEFINES);
    while (*defines) defines++;
    *defines = text;
}

static void add_file(const char *flag, const char *value, const char *paths[MAX_BINDINGS])
{
    char *end;
    const long binding = strtol(as_text(flag, value), &end, 10);
    if (!isdigit((unsigned char)*value) || binding >= MAX_BINDINGS || *end != '=' || !end[1])
        FAIL(EXIT_BAD_INPUT, "%s %s: expected B=FILE, with B below %d", flag, value, MAX_BINDINGS);
    if (paths[binding]) FAIL(EXIT_BAD_INPUT, "%s names binding %ld twice", flag, binding);
    paths[binding] = end + 1;
}

static _Noreturn void help(void)
{
    fputs(HELP, stdout);
    exit(EXIT_SUCCESS);
}

static Options options_parse(char **argv)
{
    Options options = {.program = argv[0], .size = {1280, 720}, .timeout = 60, .zoom = 1};
    memcpy(options.camera, (double[]){0, -0.95, 0.42, M_PI / 2, -0.42}, sizeof options.camera);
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
        else if (!strcmp(flag, "--frames")) options.frames = as_whole(flag, *++argv, 1);
        else if (!strcmp(flag, "--exit-after-capture")) options.stop_at_last_frame = true;
        else if (!strcmp(flag, "--headless")) options.headless = true;
        else if (!strcmp(flag, "--max-zoom")) options.max_zoom = as_max_zoom(flag, *++argv);
        else if (!strcmp(flag, "-D")) add_define(as_text(flag, *++argv), options.defines);
        else if (!strncmp(flag, "-D", 2)) add_define(flag + 2, options.defines);
        else if (!strcmp(flag, "--particles")) options.particles = as_whole(flag, *++argv, 1);
        else if (!strcmp(flag, "--camera"))
            for (int i = 0; i < 5; i++) options.camera[i] = as_number(flag, *++argv, -1e30, 1e30);
        else if (!strcmp(flag, "--load")) add_file(flag, *++argv, options.loads);
        else if (!strcmp(flag, "--dump")) add_file(flag, *++argv, options.dumps);
        else if (!strcmp(flag, "--start-frame")) options.start_frame = as_whole(flag, *++argv, 0);
        else if (!strcmp(flag, "--bench")) options.bench = as_text(flag, *++argv);
        else if (flag[0] != '-' && !options.shader) options.shader = flag;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
    if (options.bench) options.headless = true;
    if (options.bench) options.validation = VALIDATE_NEVER;
    options.fixed_clock = options.capture || options.headless || options.frames;
    if (options.headless) options.stop_at_last_frame = true;
    if (!options.frames) options.frames = 60;
    return options;
}

// ---- Process ------------------------------------------------------------------------------------

// A global, because a signal handler has nowhere else to leave word.
static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
    interrupted = 1;
    // A second Ctrl-C does not wait for the GPU. A closing terminal may well hang up twice.
    signal(number, number == SIGINT || number == SIGTERM ? SIG_DFL : SIG_IGN);
}

static bool should_stop(GLFWwindow *window)
{
    return interrupted || (window && glfwWindowShouldClose(window));
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool process_prepare(const Options *options)
{
#ifndef _WIN32
    // Nobody may be listening, and that must not cost the result. A closed stream gets a stand-in,
    // or the next file to be opened would take its number and receive our messages.
    signal(SIGPIPE, SIG_IGN);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    if (signal(SIGHUP, on_signal) == SIG_IGN) signal(SIGHUP, SIG_IGN); // as nohup left it
#endif
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    // A path that cannot be written should cost a second, not the night's run.
    bool ok = !options->capture || output_probe(options->capture);
    ok = ok && (!options->bench || output_probe(options->bench));
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        ok = ok && (!options->dumps[b] || output_probe(options->dumps[b]));
    return ok;
}

// Once a swapchain's images take turns, layer 1.3.239 forgets that we waited for a frame's fence.
// It then sees a command buffer race with its own last blit, which that fence has ruled out.
static bool is_false_hazard(const char *message)
{
    // Layer 1.4.341 takes a pass that only asks a resource's size, or loads a cooperative matrix
    // from it, for a change of layout.
    if (strstr(message, "Shader stage") &&
        strstr(message, "but layout transition does synchronize"))
        return true;
    const char *const later = strstr(message, "WRITE_AFTER_READ for entry 0, VkCommandBuffer ");
    const char *const earlier = strstr(message, "command_buffer: VkCommandBuffer ");
    return later && earlier && strstr(message, "prior_usage: SYNC_BLIT_TRANSFER_READ") &&
           strstr(message, "recorded_usage: SYNC_COMPUTE_SHADER") &&
           strtoull(strchr(later, 'V') + strlen("VkCommandBuffer"), NULL, 16) ==
               strtoull(strchr(earlier, 'V') + strlen("VkCommandBuffer"), NULL, 16);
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

static const char EMPTY_FILE[] = "the file is empty";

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
    return bytes[strspn(bytes, " \t\r\n")] ? NULL : EMPTY_FILE;
}

static const char *screenshot_path(char path[32])
{
    uint32_t number = 1;
    do snprintf(path, 32, "screenshot-%03u.png", number++);
    while (access(path, F_OK) == 0);
    return path;
}

static bool has_size(const char *path, VkDeviceSize size)
{
    struct stat about;
    return stat(path, &about) == 0 && (VkDeviceSize)about.st_size == size;
}

static bool files_fit(const Options *options, const Header *header)
{
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const char *const path = options->loads[b];
        const uint64_t size = header->bindings[b].size;
        if ((path || options->dumps[b]) && !size)
            return REFUSE("%s: this shader has no binding %u", path ? "--load" : "--dump", b);
        if (!path) continue;
        struct stat about;
        if (stat(path, &about) != 0 || access(path, R_OK) != 0)
            return REFUSE("--load %s: %s", path, strerror(errno));
        if (!S_ISREG(about.st_mode)) return REFUSE("--load %s: is not a plain file", path);
        if ((uint64_t)about.st_size == size) continue;
        return REFUSE("--load %s: the file has %" PRIu64 " bytes, but binding %u has %" PRIu64,
                      path, (uint64_t)about.st_size, b, size);
    }
    return true;
}

static bool any_file(const char *const paths[MAX_BINDINGS])
{
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (paths[b]) return true;
    return false;
}

static bool load_read(const char *path, const Resource *resource, void *bytes)
{
    const size_t size = resource->size;
    FILE *const file = fopen(path, "rb");
    if (!file) return REFUSE("--load %s: %s", path, strerror(errno));
    const bool whole = fread(bytes, 1, size, file) == size && fgetc(file) == EOF;
    fclose(file);
    return whole || REFUSE("--load %s: no longer matches the binding's %" PRIu64 " bytes", path,
                           (uint64_t)size);
}

// ---- Source -------------------------------------------------------------------------------------

typedef struct {
    char *bytes; // ends in a zero byte, once anything has been added
    size_t size, capacity;
} Text;

__attribute__((format(printf, 2, 3))) static void text_add(Text *text, const char *format, ...)
{
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, values);
    if (text->size + length >= text->capacity) {
        text->capacity = 2 * (text->size + length) + 64;
        text->bytes = MEMORY_CHECK(realloc(text->bytes, text->capacity));
    }
    text->size += (size_t)vsnprintf(text->bytes + text->size, length + 1, format, again);
    va_end(again);
    va_end(values);
}

// From line `first` of the joined text on, lines come from a file, starting at its line `line`.
typedef struct {
    uint32_t first, line;
    size_t path; // an offset into the source's names
} Span;

// How a file keeps itself from being compiled twice: not at all, in parts, or as a whole, by an
// #ifndef around everything or by #pragma once.
typedef enum { UNGUARDED, PARTS_GUARDED, WHOLE_GUARDED, PRAGMA_ONCE } Guard;

// A file that has been pasted in before. We do not work out what an #if yields, so a guarded file
// can be left out only while the branch that held an earlier copy is still open.
typedef struct {
    struct stat about;
    size_t path; // an offset into the source's names
    Guard guard;
    char macro[MAX_NAME_BYTES]; // the guard's
    int branch;                 // how many branches were open around that copy; -1 once one closes
} Known;

struct Source {
    Text text, error;
    Text names;     // of the files, each ending in a zero byte
    Text *warnings; // those already printed: every pass would repeat them
    uint32_t lines, include_count, include_lines, span_count, known_count;
    Span spans[2 * MAX_INCLUDE_LINES + 3];
    Known known[MAX_INCLUDES + 2];
    int branches; // how many #if are open, guards aside
    bool unfinished;
};

// The shader's own file is the first.
static const char *source_path(const Source *source)
{
    return source->names.bytes;
}

// A file that is being pasted in, and the chain of those that led to it.
typedef struct Include {
    const struct Include *parent;
    Text path, chain;
    const char *problem; // what is wrong with the chain, if anything
    struct stat about;
    Known *known;
    bool repeat; // a further copy of a guarded file, or part of one
    int nesting; // how many of its own #if are open
    uint32_t line, depth;
} Include;

// Steps over a line and returns its first word, or "" if it opens inside a block comment.
static const char *line_next(const char **cursor, bool *in_comment)
{
    const char *at = *cursor;
    const char *const start = *in_comment ? "" : at + strspn(at, " \t");
    const char *const end = at + strcspn(at, "\n");
    for (; at < end && (*in_comment || strncmp(at, "//", 2) != 0); at++) {
        if (strncmp(at, *in_comment ? "*/" : "/*", 2) != 0) continue;
        *in_comment = !*in_comment;
        at++;
    }
    *cursor = *end ? end + 1 : end;
    return start;
}

// What follows `#word` on a line, or NULL if the line is something else.
static const char *after_hash(const char *line, const char *word)
{
    if (*line != '#') return NULL;
    line += 1 + strspn(line + 1, " \t");
    const size_t length = name_length(line);
    if (length != strlen(word) || strncmp(line, word, length) != 0) return NULL;
    return line + length + strspn(line + length, " \t");
}

static void source_blame(const Source *source, uint32_t line)
{
    const Span *span = &source->spans[source->span_count - 1];
    if (line > source->lines) line = source->lines;
    while (span > source->spans && span->first > line) span--;
    fprintf(stderr, "%s:%u: ", source->names.bytes + span->path,
            line ? span->line + line - span->first : 1);
}

// A name in an #include is relative to the including file.
static Include include_create(const Include *parent, const char *name, int length)
{
    Include file = {.parent = parent, .depth = parent ? parent->depth + 1 : 0};
    int folder = parent && *name != '/' ? (int)parent->path.size : 0;
    while (folder > 0 && !strchr("/\\", parent->path.bytes[folder - 1])) folder--;
    text_add(&file.path, "%.*s%.*s", folder, parent ? parent->path.bytes : "", length, name);
    if (parent) text_add(&file.chain, "%s -> ", parent->chain.bytes);
    text_add(&file.chain, "%s", file.path.bytes);
    if (file.depth > MAX_INCLUDE_DEPTH) file.problem = "includes nest more than 32 deep";
    if (stat(file.path.bytes, &file.about) != 0) file.about.st_ino = 0;
    return file;
}

static bool opens_branch(const char *line)
{
    return after_hash(line, "if") || after_hash(line, "ifdef") || after_hash(line, "ifndef");
}

static bool turns_branch(const char *line)
{
    return after_hash(line, "else") || after_hash(line, "elif");
}

static bool is_word(const char *text, const char *word)
{
    return text && name_length(text) == strlen(word) && !strncmp(text, word, strlen(word));
}

// The NAME of an `#ifndef NAME`, or of an #if that opens with `!defined(NAME)`; or NULL.
static const char *absence_tested(const char *line)
{
    const char *at = after_hash(line, "if");
    if (!at || *at != '!') return after_hash(line, "ifndef");
    at += 1 + strspn(at + 1, " \t");
    if (!is_word(at, "defined")) return NULL;
    return at + strlen("defined") + strspn(at + strlen("defined"), " \t(");
}

// A guard tests that a name is absent, and then defines it. It is whole if nothing lies outside it.
static Guard guard_find(const char *text, char macro[MAX_NAME_BYTES])
{
    bool in_comment = false, guarded = false, whole = true;
    int nesting = 0, index = 0;
    char tested[MAX_NAME_BYTES] = "";
    while (*text) {
        const char *const line = line_next(&text, &in_comment), *const name = absence_tested(line);
        if (strchr("\r\n", *line) || !strncmp(line, "//", 2) || !strncmp(line, "/*", 2)) continue;
        if (nesting == 0 && is_word(after_hash(line, "pragma"), "once")) return PRAGMA_ONCE;
        const bool defines = *tested && is_word(after_hash(line, "define"), tested);
        if (index == 1) memcpy(macro, tested, sizeof tested);
        if (index == 1 && !defines) whole = false;
        if (index == 0 && name && strchr("&|", name[strcspn(name, "&|\n")])) whole = false;
        if (index++ > 0 && (nesting == 0 || (nesting == 1 && turns_branch(line)))) whole = false;
        guarded |= defines;
        nesting += opens_branch(line) - (after_hash(line, "endif") != NULL);
        snprintf(tested, sizeof tested, "%.*s", name ? (int)name_length(name) : 0,
                 name ? name : "");
    }
    return !guarded ? UNGUARDED : whole ? WHOLE_GUARDED : PARTS_GUARDED;
}

// Windows numbers no files, so there the path has to do.
static Known *known_find(Source *source, const Include *file)
{
    for (Known *at = source->known; at < source->known + source->known_count; at++)
        if (file->about.st_ino
                ? at->about.st_ino == file->about.st_ino && at->about.st_dev == file->about.st_dev
                : !strcmp(source->names.bytes + at->path, file->path.bytes))
            return at;
    return NULL;
}

static Known *known_add(Source *source, const Include *file, size_t path, const char *text)
{
    Known *const known = &source->known[source->known_count++];
    *known = (Known){file->about, .path = path};
    known->guard = guard_find(text, known->macro);
    // If something else has used the guard's name, the first copy may not count either.
    bool in_comment = false;
    for (const char *at = source->text.bytes; known->guard == WHOLE_GUARDED && at && *at;)
        if (is_word(after_hash(line_next(&at, &in_comment), "define"), known->macro))
            known->guard = PARTS_GUARDED;
    return known;
}

// Follows #if, #else, #endif and #undef, to know which earlier copies are sure to be compiled.
static void branches_track(Source *source, Include *file, const char *line)
{
    const bool opens = opens_branch(line), closes = after_hash(line, "endif");
    file->nesting -= closes;
    const bool guard = file->nesting == 0 && file->known->guard == WHOLE_GUARDED;
    file->nesting += opens;
    const bool ends = (closes && !guard) || turns_branch(line);
    const char *const undefined = after_hash(line, "undef");
    for (Known *at = source->known; (ends || undefined) && at < source->known + source->known_count;
         at++) {
        if (ends && at->branch >= source->branches) at->branch = -1;
        if (at->guard == WHOLE_GUARDED && is_word(undefined, at->macro)) at->guard = PARTS_GUARDED;
    }
    if (!guard) source->branches += opens - closes;
}

// Reads a file to be pasted in, or returns why it cannot be. `text` stays null for a needless copy.
static const char *include_open(Source *source, Include *file, size_t path, char **text)
{
    file->known = known_find(source, file);
    const bool guarded = file->known && file->known->guard >= WHOLE_GUARDED;
    if (guarded && file->known->branch >= 0) return NULL;
    file->repeat = guarded || (file->parent && file->parent->repeat);
    for (const Include *open = file->parent; open; open = open->parent)
        if (open->known == file->known) file->problem = "include cycle";
    if (file->problem) return file->problem;
    const bool counts = file->parent && (!file->known || file->known->guard == UNGUARDED);
    if (counts && ++source->include_count > MAX_INCLUDES) return "more than 256 includes";
    const char *const cause = file_read(file->path.bytes, text);
    source->unfinished |= cause || !strchr("\n}", (*text)[strlen(*text) - 1]);
    if (!file->known) file->known = known_add(source, file, path, *text);
    file->known->branch = source->branches;
    return cause == EMPTY_FILE && file->parent ? NULL : cause;
}

// Pastes in a file and whatever it includes, and frees the Include.
static void source_append(Source *source, Include file)
{
    const size_t path = source->names.size;
    text_add(&source->names, "%s%c", file.path.bytes, 0);
    char *text = NULL;
    const char *cause = include_open(source, &file, path, &text);
    // shaderc ignores #pragma once, so the file gets a guard that means the same.
    const bool wrapped = text && !cause && file.parent && file.known->guard == PRAGMA_ONCE;
    if (wrapped) {
        const int number = (int)(file.known - source->known);
        text_add(&source->text, "#ifndef PRAGMA_ONCE_%d\n#define PRAGMA_ONCE_%d\n", number, number);
        source->lines += 2;
    }
    source->spans[source->span_count++] = (Span){source->lines + 1, 1, path};

    bool in_comment = false;
    for (const char *cursor = text; text && !cause && !source->error.size && *cursor;
         source->lines++) {
        const char *line = cursor;
        file.line++;
        const char *const word = line_next(&cursor, &in_comment);
        branches_track(source, &file, word);
        const char *const quoted = after_hash(word, "include");
        const int length = quoted && *quoted == '"' ? (int)strcspn(quoted + 1, "\"\n") : 0;
        if (quoted && ++source->include_lines > MAX_INCLUDE_LINES) {
            cause = "more than 8192 includes, counting the repeats";
        } else if (length && quoted[length + 1] == '"') {
            source_append(source, include_create(&file, quoted + 1, length));
            source->spans[source->span_count++] = (Span){source->lines + 1, file.line, path};
            line = quoted + length + 2;
        } else if (quoted) {
            text_add(&source->error, "%s:%u: expected #include \"file\"", file.path.bytes,
                     file.line);
        }
        if (after_hash(word, "line")) line = ""; // it would hide the true line numbers
        if (is_word(after_hash(word, "pragma"), "once")) line = "";
        if ((opens_branch(word) || turns_branch(word)) && strcspn(word, "\n") > 100000)
            cause =
                "has an #if of over 100000 characters, which would overflow the compiler's stack";
        if (file.repeat && !strncmp(word, "//!", 3)) line = ""; // a directive counts once too
        text_add(&source->text, "%.*s\n", (int)strcspn(line, "\n"), line);
        if (source->text.size > MAX_SOURCE_BYTES && !source->error.size)
            cause = "is too large with its includes: the limit is 4 MiB";
    }
    if (wrapped) text_add(&source->text, "#endif\n");
    source->lines += wrapped;

    if (cause && file.parent)
        text_add(&source->error, "%s:%u: ", file.parent->path.bytes, file.parent->line);
    if (cause)
        text_add(&source->error, "%s: %s", file.problem ? file.chain.bytes : file.path.bytes,
                 cause);
    free(text);
    free(file.path.bytes);
    free(file.chain.bytes);
}

// Whether a message that begins like this has been printed about the line.
static bool source_has_said(const Source *source, uint32_t line, const char *message)
{
    char entry[1100];
    snprintf(entry, sizeof entry, "\n%u %s", line, message);
    return source->warnings->size && strstr(source->warnings->bytes, entry);
}

// Prints a message about a line, or with 0 about the file, unless it has been printed before.
__attribute__((format(printf, 3, 4))) static void source_warn(const Source *source, uint32_t line,
                                                              const char *format, ...)
{
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (source_has_said(source, line, message)) return;
    text_add(source->warnings, "\n%u %s", line, message);
    if (line) source_blame(source, line);
    else fprintf(stderr, "%s: ", source_path(source));
    SAY("%s", message);
}

static Source *source_read(const char *path)
{
    Source *const source = MEMORY_CHECK(calloc(1, sizeof *source));
    source->warnings = MEMORY_CHECK(calloc(1, sizeof *source->warnings));
    source_append(source, include_create(NULL, path, (int)strlen(path)));
    return source;
}

static void source_free(Source *source)
{
    if (!source) return;
    free(source->text.bytes);
    free(source->error.bytes);
    free(source->names.bytes);
    free(source->warnings->bytes);
    free(source->warnings);
    free(source);
}

static Fingerprint source_fingerprint(const Source *source)
{
    uint64_t digest = 14695981039346656037u; // FNV-1a
    const Text *const text = source->error.size ? &source->error : &source->text;
    for (size_t i = 0; i < text->size; i++)
        digest = (digest ^ (unsigned char)text->bytes[i]) * 1099511628211u;
    return (Fingerprint){digest, source->text.size, source->unfinished};
}

// ---- Directives ---------------------------------------------------------------------------------

static const Format *format_of(VkFormat format)
{
    const Format *row = FORMATS;
    while (row + 1 < FORMATS + LENGTH(FORMATS) && row->format != format) row++;
    return row;
}

static Binding picture_sized(VkExtent2D size, VkFormat format)
{
    const VkDeviceSize bytes =
        (VkDeviceSize)format_of(format)->texel_bytes * size.width * size.height;
    return (Binding){STORAGE_IMAGE, bytes, format, size, .follows_picture = true};
}

static Header header_blank(VkExtent2D size)
{
    return (Header){.size = size, .bindings[0] = picture_sized(size, VK_FORMAT_R8G8B8A8_UNORM)};
}

static void header_default_passes(Header *header)
{
    const uint32_t count = header->particle_count, width = header->size.width,
                   height = header->size.height;
    const Pass pixel = {"pixel", WHEN_DRAWING, .threads = {width, height, 1}};
    const Pass nbody[] = {
        {"seed", WHEN_SEEDING, .threads = {count, 1, 1}},
        {"integrate", WHEN_RUNNING, .threads = {count, 1, 1}},
        {"render", WHEN_DRAWING, .threads = {count, 1, 1}},
        {"tonemap", WHEN_DRAWING, .threads = {width, height, 1}},
    };
    header->pass_count = header->nbody ? LENGTH(nbody) : 1;
    for (uint32_t i = 0; i < header->pass_count; i++) {
        header->passes[i] = header->nbody ? nbody[i] : pixel;
    }
}

// One `//!name word word` line, and what its words are judged against.
typedef struct {
    const Source *source;
    const Options *options;
    const VkPhysicalDeviceProperties *device;
    uint32_t line, count;
    char words[8][256]; // the name first; "" past the last
    bool too_long;
} Directive;

#define REFUSE_AT(where, ...) (source_blame((where)->source, (where)->line), REFUSE(__VA_ARGS__))

// Finds the next directive from the cursor on, and splits it into words.
static bool directive_next(const char **cursor, bool *in_comment, Directive *directive)
{
    while (**cursor) {
        const char *at = line_next(cursor, in_comment);
        directive->line++;
        // Invariant whole-directive: it opens its line and its name ends at a blank, so prose that
        // mentions one changes nothing.
        if (strncmp(at, "//!", 3) != 0 || !isalpha((unsigned char)at[3])) continue;
        memset(directive->words, 0, sizeof directive->words);
        directive->count = 0;
        directive->too_long = false;
        for (at += 3; *at != '\n' && strncmp(at, "//", 2) != 0 && strncmp(at, "/*", 2) != 0;) {
            const size_t length = strcspn(at, " \t\r\n");
            if (length >= sizeof *directive->words ||
                directive->count + 1 == LENGTH(directive->words))
                directive->too_long = true;
            else memcpy(directive->words[directive->count++], at, length);
            at += length + strspn(at + length, " \t\r");
        }
        return true;
    }
    return false;
}

static bool directive_maxzoom(const Directive *directive, Header *header)
{
    char *end;
    header->max_zoom = strtod(directive->words[1], &end);
    if (directive->count == 2 && !*end && header->max_zoom > 0 && header->max_zoom <= 1e30)
        return true;
    return REFUSE_AT(directive, "expected //!maxzoom Z, with Z above 0");
}

// Digits and nothing else: not -5, 1e5 or 65,536.
static bool whole_number(const char *text, uint64_t limit, uint32_t *number)
{
    const unsigned long long value = strtoull(text, NULL, 10);
    *number = (uint32_t)value;
    return *text && !text[strspn(text, "0123456789")] && value <= limit;
}

static bool directive_bind(const Directive *directive, uint32_t slot, Binding binding,
                           Header *header)
{
    const VkPhysicalDeviceLimits *const limits = &directive->device->limits;
    if (header->bindings[slot].kind != UNUSED)
        return REFUSE_AT(directive, "binding %u is already taken", slot);
    if (binding.kind == STORAGE_BUFFER &&
        (binding.size == 0 || binding.size > limits->maxStorageBufferRange))
        return REFUSE_AT(directive,
                         "binding %u needs %" PRIu64 " bytes; the device's limit is 1 to %u", slot,
                         binding.size, limits->maxStorageBufferRange);
    header->bindings[slot] = binding;
    return true;
}

static bool directive_camera3d(const Directive *directive, Header *header)
{
    header->camera3d = true;
    return directive->count == 1 ||
           REFUSE_AT(directive, "//!%s takes no value", directive->words[0]);
}

// A slow device gets fewer particles, unless the user has chosen a count or loads the whole one.
static uint32_t particles_cap(const Directive *directive, uint32_t count, bool all_pairs)
{
    const VkPhysicalDeviceType type = directive->device->deviceType;
    uint32_t most = type == VK_PHYSICAL_DEVICE_TYPE_CPU ? CPU_PARTICLES : count;
    if (all_pairs && type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) most = INTEGRATED_PARTICLES;
    for (uint32_t b = 1; b <= 2; b++) {
        const char *const path = directive->options->loads[b];
        if (path && has_size(path, 32 * (VkDeviceSize)count)) return count;
    }
    return directive->options->particles || count < most ? count : most;
}

static void header_announce(const Header *header, const VkPhysicalDeviceProperties *device)
{
    const bool cpu = device->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (header->capped)
        SAY("%s: running %u particles (--particles N overrides this)",
            cpu ? "a CPU device" : "an integrated GPU", header->particle_count);
}

static bool directive_nbody(const Directive *directive, Header *header)
{
    const bool all_pairs = !strcmp(directive->words[2], "allpairs");
    uint32_t count;
    if (directive->count != 2u + all_pairs ||
        !whole_number(directive->words[1], UINT32_MAX, &count) || count == 0)
        return REFUSE_AT(
            directive,
            "expected //!nbody COUNT [allpairs], with COUNT in plain digits, from 1 to %u",
            UINT32_MAX);
    if (directive->options->particles) count = directive->options->particles;
    // The count is judged before it is capped, so that a mistake shows on every device.
    const Binding particles = {STORAGE_BUFFER, .size = 32 * (VkDeviceSize)count};
    Binding splats = picture_sized(header->size, VK_FORMAT_R32_UINT);
    splats.clear = splats.draw = true;
    if (!directive_bind(directive, 1, particles, header) ||
        !directive_bind(directive, 2, particles, header) ||
        !directive_bind(directive, 3, splats, header))
        return directive->options->particles && REFUSE("  (with --particles %u)", count);
    header->particle_count = particles_cap(directive, count, all_pairs);
    header->capped = header->particle_count < count;
    header->bindings[1].size = header->bindings[2].size = 32 * (VkDeviceSize)header->particle_count;
    header->bindings[1].swaps = true;
    header->bindings[1].partner = 2;
    header->nbody = header->camera3d = true;
    return true;
}

static const struct {
    const char *name;
    bool (*apply)(const Directive *, Header *);
} DIRECTIVES[] = {
    {.name = "maxzoom", .apply = directive_maxzoom},
    {.name = "camera3d", .apply = directive_camera3d},
    {.name = "nbody", .apply = directive_nbody},
};

static bool directives_apply(Directive directive, Header *header)
{
    bool in_comment = false;
    for (const char *at = directive.source->text.bytes;
         directive_next(&at, &in_comment, &directive);) {
        for (uint32_t i = 0; i < LENGTH(DIRECTIVES); i++) {
            if (strcmp(DIRECTIVES[i].name, directive.words[0]) != 0) continue;
            if (directive.too_long)
                return REFUSE_AT(&directive, "//!%s is too long", directive.words[0]);
            if (!DIRECTIVES[i].apply(&directive, header)) return false;
        }
    }
    return true;
}

static void directives_warn(const Source *source)
{
    Directive directive = {.source = source};
    bool in_comment = false;
    for (const char *at = source->text.bytes; directive_next(&at, &in_comment, &directive);) {
        bool known = false;
        for (uint32_t i = 0; i < LENGTH(DIRECTIVES); i++)
            known |= !strcmp(DIRECTIVES[i].name, directive.words[0]);
        if (known) continue;
        source_blame(source, directive.line);
        SAY("warning: unknown directive //!%s is ignored", directive.words[0]);
    }
}

static bool source_check(const Source *source)
{
    if (source->error.size) return REFUSE("%s", source->error.bytes);
    directives_warn(source);
    return true;
}

static bool header_read(Directive context, VkExtent2D size, Header *header)
{
    *header = header_blank(size);
    header->particle_count = context.options->particles;
    if (!directives_apply(context, header)) return false;
    header_default_passes(header);
    // A file has one size, so a picture that one depends on must keep its own.
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (context.options->loads[b] || context.options->dumps[b])
            header->fixed_size |= header->bindings[b].follows_picture;
    return true;
}

static bool header_parse(const Source *source, const Options *options,
                         const VkPhysicalDeviceProperties *device, VkExtent2D size, Header *header)
{
    const Directive context = {.source = source, .options = options, .device = device};
    if (!header_read(context, size, header)) return false;
    if (!header->fixed_size) return true;
    // The picture may have followed the window until this shader came. If its size turns out to be
    // another, everything is worked out again.
    return same_size(size, options->size) || header_read(context, options->size, header);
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
        uint32_t capability;
        struct {
            uint32_t id;
            char text[32];
        } name;
        struct {
            uint32_t id, kind, value;
        } decoration;
        struct {
            uint32_t id, index, kind, value;
        } member;
        struct {
            uint32_t id, bits, is_signed;
        } number;
        struct {
            uint32_t id, element, count;
        } composite; // an array's count is a constant's id
        struct {
            uint32_t id, texel, dimensions, depth, arrayed, multisampled, use, format;
        } image;
        struct {
            uint32_t id, storage, type;
        } pointer;
        struct {
            uint32_t type, id, storage;
        } variable;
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

// ---- Reflection ---------------------------------------------------------------------------------

// A driver may crash on a shader that does not fit it. So read what the module asks for, first.
enum {
    OP_NAME = 5,
    OP_CAPABILITY = 17,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
};
enum { ROW_MAJOR = 4, ARRAY_STRIDE = 6, MATRIX_STRIDE = 7 };
enum { BINDING = 33, DESCRIPTOR_SET = 34, OFFSET = 35 };
enum {
    IN_IMAGE = 0,
    IN_UNIFORM = 2,
    IN_SHARED = 4,
    IN_GLOBAL = 6,
    IN_LOCAL = 7,
    IN_PUSH = 9,
    IN_BUFFER = 12
};

// What is known of one id. Types come before their uses, so one walk sizes them all.
typedef struct {
    Instruction type; // its declaration; for a pointer, that of what it points to
    char name[MAX_NAME_BYTES];
    double bytes, align; // doubles, because no product of array lengths can wrap one
    uint32_t value, set, binding, stride, last_member, last_offset;
    bool has_offsets;
} Id;

typedef struct {
    const Spirv *spirv;
    Id *ids;
    uint32_t count;
} Ids;

enum { ID_COUNT = 3 }; // the word of a module that says how many there are

static Ids ids_create(const Spirv *spirv)
{
    const uint32_t count = spirv->words[ID_COUNT];
    return (Ids){spirv, MEMORY_CHECK(calloc(count + 1, sizeof(Id))), count};
}

static Id *id_at(const Ids *ids, uint32_t id)
{
    return &ids->ids[id < ids->count ? id : 0];
}

static double round_up(double bytes, double align)
{
    return align > 0 ? ceil(bytes / align) * align : bytes;
}

// Finds what a module says about one member of a struct. All such notes come before the types.
static bool member_note(const Spirv *spirv, uint32_t id, uint32_t index, uint32_t kind,
                        uint32_t *value)
{
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION;
         spirv_next(spirv, &at, &op) && op.opcode != OP_TYPE_STRUCT;) {
        *value = op.member.value;
        if (op.opcode == OP_MEMBER_DECORATE && op.member.id == id && op.member.index == index &&
            op.member.kind == kind)
            return true;
    }
    return false;
}

// A matrix's size depends on the block that holds it, which states how far apart its vectors lie.
static double member_bytes(const Ids *ids, const Instruction *block, uint32_t index)
{
    const Id *const member = id_at(ids, block->operands[index + 1]);
    const uint32_t id = block->composite.id;
    uint32_t stride, unused;
    if (member->type.opcode != OP_TYPE_MATRIX ||
        !member_note(ids->spirv, id, index, MATRIX_STRIDE, &stride))
        return member->bytes;
    const bool by_rows = member_note(ids->spirv, id, index, ROW_MAJOR, &unused);
    const Id *const counted = by_rows ? id_at(ids, member->type.composite.element) : member;
    return (double)stride * counted->type.composite.count;
}

// Sizes a type. Blocks state their offsets and strides; shared memory follows the std430 rules.
static void reflect_type(const Ids *ids, const Instruction *op)
{
    Id *const self = id_at(ids, op->composite.id);
    const Id element = *id_at(ids, op->composite.element);
    const uint32_t count = op->composite.count;
    const double stride = self->stride ? self->stride : round_up(element.bytes, element.align);
    self->type = *op;
    self->align = element.align;
    switch (op->opcode) {
    case OP_TYPE_BOOL: self->bytes = self->align = 4; break;
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT: self->bytes = self->align = op->number.bits / 8.0; break;
    case OP_TYPE_VECTOR:
        self->bytes = element.bytes * count;
        self->align = element.bytes * (count == 2 ? 2 : 4); // a vec3 aligns like a vec4
        break;
    case OP_TYPE_MATRIX: self->bytes = stride * count; break;
    case OP_TYPE_ARRAY: // a length that only the driver works out reads as 0
        self->bytes = id_at(ids, count)->value ? stride * id_at(ids, count)->value : NAN;
        break;
    case OP_TYPE_STRUCT:
        for (uint32_t i = 0; i + 1 < op->operand_count; i++) {
            const Id member = *id_at(ids, op->operands[i + 1]);
            if (!self->has_offsets)
                self->bytes = round_up(self->bytes, member.align) + member.bytes;
            else if (i == self->last_member)
                self->bytes = self->last_offset + member_bytes(ids, op, i);
            self->align = fmax(self->align, member.align);
        }
        if (!self->has_offsets) self->bytes = round_up(self->bytes, self->align);
        break;
    case OP_TYPE_POINTER: *self = *id_at(ids, op->pointer.type); break;
    default: break;
    }
}

static void reflect_note(const Ids *ids, const Instruction *op)
{
    Id *const self = id_at(ids, op->decoration.id);
    if (op->opcode >= OP_TYPE_BOOL && op->opcode <= OP_TYPE_POINTER) reflect_type(ids, op);
    if (op->opcode == OP_CONSTANT || op->opcode == OP_SPEC_CONSTANT)
        id_at(ids, op->constant.id)->value = op->constant.value;
    if (op->opcode == OP_NAME) memcpy(self->name, op->name.text, sizeof op->name.text);
    if (op->opcode == OP_DECORATE) {
        if (op->decoration.kind == ARRAY_STRIDE) self->stride = op->decoration.value;
        if (op->decoration.kind == BINDING) self->binding = op->decoration.value;
        if (op->decoration.kind == DESCRIPTOR_SET) self->set = op->decoration.value;
    }
    if (op->opcode == OP_MEMBER_DECORATE && op->member.kind == OFFSET &&
        op->member.value >= self->last_offset) {
        self->has_offsets = true;
        self->last_member = op->member.index;
        self->last_offset = op->member.value;
    }
}

static bool capability_enabled(const Gpu *gpu, const Capability *row)
{
    VkBool32 flag = !row->never;
    if (row->flag) memcpy(&flag, (const char *)&gpu->features + row->flag, sizeof flag);
    return flag && (gpu->subgroup.operations & row->subgroup) == row->subgroup;
}

static bool check_capability(const Gpu *gpu, const char *path, uint32_t number)
{
    for (const Capability *row = CAPABILITIES; row < CAPABILITIES + LENGTH(CAPABILITIES); row++)
        if (row->name && row->number == number)
            return capability_enabled(gpu, row) ||
                   REFUSE("%s: needs the capability %s, which is not available here", path,
                          row->name);
    return REFUSE("%s: needs SPIR-V capability %u, which is not available here", path, number);
}

// Whether a type is a plain two-dimensional image.
static bool is_plain_image(const Instruction *type)
{
    enum { TWO_DIMENSIONS = 1 };
    return type->opcode == OP_TYPE_IMAGE && type->image.dimensions == TWO_DIMENSIONS &&
           !type->image.arrayed && !type->image.multisampled;
}

enum { FOR_STORAGE = 2 }; // an image's use

static bool texels_match(const Ids *ids, const Instruction *image, const Format *format)
{
    const Instruction *const texel = &id_at(ids, image->image.texel)->type;
    return format->integer ? texel->opcode == OP_TYPE_INT && !texel->number.is_signed
                           : texel->opcode == OP_TYPE_FLOAT;
}

// Whether a variable is what its binding holds. `wanted` gets words for that.
static bool binding_matches(const Resource *resources, uint32_t b, const Ids *ids,
                            const Instruction *variable, char wanted[64])
{
    const Instruction *const type = &id_at(ids, variable->variable.type)->type;
    const bool block = type->opcode == OP_TYPE_STRUCT;
    const Format *const format = format_of(resources[b].format);
    switch (resources[b].kind) {
    case STORAGE_IMAGE:
        snprintf(wanted, 64, "an %s %simage2D", format->name, format->integer ? "u" : "");
        return is_plain_image(type) && type->image.use == FOR_STORAGE &&
               texels_match(ids, type, format) &&
               (!type->image.format || type->image.format == format->in_spirv);
    default:
        snprintf(wanted, 64, "a storage buffer");
        return block && variable->variable.storage == IN_BUFFER;
    }
}

static bool check_binding(const Resource *resources, const char *path, const Ids *ids,
                          const Instruction *op)
{
    const Id *const variable = id_at(ids, op->variable.id);
    const Id *const type = id_at(ids, op->variable.type);
    const char *const name = *variable->name ? variable->name : type->name;
    const uint32_t b = variable->binding;
    if (variable->set != 0)
        return REFUSE("%s: '%s' is in set %u; only set 0 exists", path, name, variable->set);
    if (b >= MAX_BINDINGS || resources[b].kind == UNUSED)
        return REFUSE("%s: '%s' uses binding %u, which nothing provides", path, name, b);
    char wanted[64];
    if (!binding_matches(resources, b, ids, op, wanted))
        return REFUSE("%s: '%s' is of the wrong kind: binding %u is %s", path, name, b, wanted);
    return true;
}

static bool check_workgroup(const VkPhysicalDeviceLimits *limits, const char *path,
                            const Spirv *spirv, double shared)
{
    uint32_t size[3];
    spirv_local_size(spirv, size);
    const uint32_t *const most = limits->maxComputeWorkGroupSize;
    const double invocations = (double)size[0] * size[1] * size[2];
    if (size[0] > most[0] || size[1] > most[1] || size[2] > most[2] || invocations == 0 ||
        invocations > limits->maxComputeWorkGroupInvocations)
        return REFUSE(
            "%s: a workgroup of %ux%ux%u is past the device's limit of %u invocations, at most "
            "%ux%ux%u",
            path, size[0], size[1], size[2], limits->maxComputeWorkGroupInvocations, most[0],
            most[1], most[2]);
    if (isnan((float)shared))
        return REFUSE(
            "%s: cannot work out the size of shared memory: make its arrays' lengths plain "
            "constants",
            path);
    return shared <= limits->maxComputeSharedMemorySize ||
           REFUSE("%s: %.0f bytes of shared memory are past the device's limit of %u", path, shared,
                  limits->maxComputeSharedMemorySize);
}

static bool spirv_check(const Gpu *gpu, const Resource *resources, const Source *source,
                        const Spirv *spirv)
{
    enum { MAGIC = 0x07230203 }; // a module's first word
    const char *const path = source_path(source);
    if (spirv->count < FIRST_INSTRUCTION || *spirv->words != MAGIC ||
        spirv->words[ID_COUNT] > 1 << 22)
        return REFUSE("%s: the compiler's output is not SPIR-V of a usable size", path);
    const Ids ids = ids_create(spirv);
    bool ok = true;
    double shared = 0;
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION; ok && spirv_next(spirv, &at, &op);) {
        reflect_note(&ids, &op);
        if (op.opcode == OP_CAPABILITY) ok = check_capability(gpu, path, op.capability);
        if (op.opcode != OP_VARIABLE) continue;
        const Id *const type = id_at(&ids, op.variable.type);
        const uint32_t storage = op.variable.storage;
        if (storage == IN_SHARED) shared = round_up(shared, type->align) + type->bytes;
        // A huge variable stalls a driver.
        if ((storage == IN_GLOBAL || storage == IN_LOCAL) && type->bytes > 512 * 1024)
            ok = REFUSE("%s: '%s' takes %.0f bytes an invocation; the limit is 512 KiB", path,
                        id_at(&ids, op.variable.id)->name, type->bytes);
        if (storage == IN_PUSH && !(type->bytes <= 128)) // NaN if its size is specialised
            ok = REFUSE("%s: the push block takes %.0f bytes; the limit is 128", path, type->bytes);
        if (storage == IN_IMAGE || storage == IN_UNIFORM || storage == IN_BUFFER)
            ok = check_binding(resources, path, &ids, &op);
    }
    free(ids.ids);
    return ok && check_workgroup(&gpu->about.limits, path, spirv, shared);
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

static void macro_define(shaderc_compile_options_t settings, const char *name, uint64_t number)
{
    char value[24];
    snprintf(value, sizeof value, "%llu", (unsigned long long)number);
    shaderc_compile_options_add_macro_definition(settings, name, strlen(name), value,
                                                 strlen(value));
}

// A later macro replaces an earlier one, so -D overrides what the device says.
static void macros_define(shaderc_compile_options_t settings, const Gpu *gpu,
                          const Options *options)
{
    for (const Capability *row = CAPABILITIES; row < CAPABILITIES + LENGTH(CAPABILITIES); row++) {
        const bool has = capability_enabled(gpu, row);
        if (row->macro) macro_define(settings, row->macro, has);
    }
    macro_define(settings, "SUBGROUP_SIZE", gpu->subgroup.size);
    macro_define(settings, "MAX_SHARED_BYTES", gpu->about.limits.maxComputeSharedMemorySize);
    for (const char *const *at = options->defines; *at; at++) {
        const char *const value = strchr(*at, '=') + 1;
        shaderc_compile_options_add_macro_definition(settings, *at, name_length(*at), value,
                                                     strlen(value));
    }
}

static void macros_define_pass(shaderc_compile_options_t settings, const Header *header,
                               uint32_t pass)
{
    char name[sizeof "PASS_" + MAX_NAME_BYTES];
    snprintf(name, sizeof name, "PASS_%s", header->passes[pass].name);
    for (char *at = name; *at; at++) *at = (char)toupper(*at);
    macro_define(settings, name, 1);
}

// shaderc saw one joined text, which we named "@". Its line numbers are turned back into places.
static void diagnostics_print(const Source *source, const char *messages)
{
    for (char message[1024]; message_next(&messages, message);) {
        char *text = message;
        const unsigned long line = strncmp(text, "@:", 2) == 0 ? strtoul(text + 2, &text, 10) : 0;
        source_warn(source, (uint32_t)line, "%s", text + strspn(text, ": "));
    }
}

typedef struct {
    shaderc_compiler_t compiler;
    shaderc_compile_options_t settings;
    const char *glsl;
    bool preprocess_only;
} Compilation;

static void *compilation_run(void *argument)
{
    const Compilation *const job = argument;
    return (job->preprocess_only
                ? shaderc_compile_into_preprocessed_text
                : shaderc_compile_into_spv)(job->compiler, job->glsl, strlen(job->glsl),
                                            shaderc_compute_shader, "@", "main", job->settings);
}

// shaderc recurses once for each operator of an expression, and a long one would overflow our
// stack. So it runs on a thread with a large stack, and a statement has a limit that fits in that.
enum { COMPILER_STACK = 128 << 20, MAX_OPERATORS = 30000 };

// Prints the messages. Returns the result for the caller to release, or NULL if there were errors.
static shaderc_compilation_result_t compilation_result(const Source *source, Compilation job)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK);
    if (pthread_create(&thread, &attributes, compilation_run, &job) == 0)
        pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    diagnostics_print(source, shaderc_result_get_error_message(MEMORY_CHECK(result)));
    if (result_ok(result)) return result;
    shaderc_result_release(result);
    return NULL;
}

// The items of an array's initialiser are counted one by one, since they do not nest.
static bool check_statements(const Source *source, const char *plain)
{
    uint32_t line = 1, operators = 0;
    bool list = false;
    for (const char *at = plain; *at; at++) {
        line += *at == '\n';
        if (*at == '=' || *at == ']')
            list |= at[1 + strspn(at + 1, " \n")] == (*at == '=' ? '{' : '(');
        if (*at == ';') list = false;
        if (*at == ';' || (*at == ',' && list)) operators = 0;
        if (strchr("+-*/%&|^<>=?[,", *at) || (*at == '.' && isalpha((unsigned char)at[1])))
            operators++;
        if (operators <= MAX_OPERATORS) continue;
        source_warn(source, line,
                    "error: this statement has over %d operators; split it into several",
                    MAX_OPERATORS);
        return false;
    }
    return true;
}

// Expands the macros, and drops the comments and whatever a false #if holds.
static bool glsl_preprocess(const Gpu *gpu, const Source *source, const char *glsl,
                            shaderc_compile_options_t settings, Text *plain)
{
    shaderc_compilation_result_t result =
        compilation_result(source, (Compilation){gpu->compiler, settings, glsl, true});
    if (!result) return false;
    text_add(plain, "%.*s", (int)shaderc_result_get_length(result),
             shaderc_result_get_bytes(result));
    shaderc_result_release(result);
    return check_statements(source, plain->bytes);
}

static bool glsl_compile(const Gpu *gpu, const Source *source, const char *glsl,
                         shaderc_compile_options_t settings, Spirv *spirv)
{
    shaderc_compilation_result_t result =
        compilation_result(source, (Compilation){gpu->compiler, settings, glsl, false});
    if (!result) return false;
    *spirv = result_spirv(result);
    shaderc_result_release(result);
    return true;
}

static bool compute_compile(const Gpu *gpu, const Source *source, const char *glsl,
                            shaderc_compile_options_t settings, Spirv *spirv)
{
    Text plain = {0};
    const bool ok = glsl_preprocess(gpu, source, glsl, settings, &plain);
    free(plain.bytes);
    return ok && glsl_compile(gpu, source, glsl, settings, spirv);
}
static bool shader_compile(const Gpu *gpu, const Options *options, const Source *source,
                           const Header *header, uint32_t pass, Spirv *spirv)
{
    shaderc_compile_options_t settings = settings_create();
    macros_define(settings, gpu, options);
    macros_define_pass(settings, header, pass);
    const bool ok = compute_compile(gpu, source, source->text.bytes, settings, spirv);
    shaderc_compile_options_release(settings);
    return ok;
}

// ---- Input --------------------------------------------------------------------------------------

// What the user has done since the last frame, and what is still held.
typedef struct {
    double mouse[2];    // 0 to 1
    double cursor[2];   // in picture heights from the middle
    VkExtent2D picture; // the size that those two are measured on
    bool dragging;
    bool held[GLFW_KEY_LAST + 1];
    struct {
        double drag[2], scroll;
        uint8_t presses[GLFW_KEY_LAST + 1];
    } since;
} Input;

static VkRect2D picture_place(VkExtent2D picture, VkExtent2D window)
{
    const double scale =
        fmin(window.width / fmax(picture.width, 1), window.height / fmax(picture.height, 1));
    const VkExtent2D size = {(uint32_t)fmax(round(picture.width * scale), 1),
                             (uint32_t)fmax(round(picture.height * scale), 1)};
    return (VkRect2D){
        {(int32_t)(window.width - size.width) / 2, (int32_t)(window.height - size.height) / 2},
        size};
}

// The cursor comes in window units, which on a scaled display are not pixels.
static void on_cursor(GLFWwindow *handle, double x, double y)
{
    Input *const input = glfwGetWindowUserPointer(handle);
    int units[2], pixels[2];
    glfwGetWindowSize(handle, &units[0], &units[1]);
    glfwGetFramebufferSize(handle, &pixels[0], &pixels[1]);
    if (!units[0] || !units[1] || !pixels[0] || !pixels[1]) return;
    const VkRect2D place =
        picture_place(input->picture, (VkExtent2D){(uint32_t)pixels[0], (uint32_t)pixels[1]});
    const double width = place.extent.width, height = place.extent.height;
    x = x * pixels[0] / units[0] - place.offset.x;
    y = y * pixels[1] / units[1] - place.offset.y;
    const double cursor[2] = {(x - width / 2.0) / height, (y - height / 2.0) / height};
    for (int axis = 0; axis < 2; axis++) {
        if (input->dragging) input->since.drag[axis] += cursor[axis] - input->cursor[axis];
        input->cursor[axis] = cursor[axis];
    }
    input->mouse[0] = fmin(fmax(x / width, 0), 1);
    input->mouse[1] = fmin(fmax(y / height, 0), 1);
}

// For a picture of a new size. The pointer has not moved, so this is no drag.
static void pointer_measure(GLFWwindow *handle, VkExtent2D picture, Input *input)
{
    const bool dragging = input->dragging;
    input->dragging = false;
    input->picture = picture;
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    on_cursor(handle, x, y);
    input->dragging = dragging;
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)modifiers;
    Input *const input = glfwGetWindowUserPointer(handle);
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    input->dragging = action == GLFW_PRESS; // only later motion moves the view
}

static void on_scroll(GLFWwindow *handle, double x, double y)
{
    (void)x;
    ((Input *)glfwGetWindowUserPointer(handle))->since.scroll += y;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    Input *const input = glfwGetWindowUserPointer(handle);
    if (key == GLFW_KEY_UNKNOWN) return;
    if (action == GLFW_PRESS) input->since.presses[key]++;
    if (action == GLFW_PRESS && key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(handle, GLFW_TRUE);
    input->held[key] = action != GLFW_RELEASE;
}

// ---- Clock and view -----------------------------------------------------------------------------

typedef struct {
    bool fixed, started, paused;
    uint32_t first_frame;
    uint32_t frame;
    double time, delta;
    double wall, wall_delta; // the view moves in real time, even when paused
} Clock;

static void clock_tick(Clock *clock, const Input *input)
{
    const double now = seconds_now();
    // Capped, so that nothing leaps after a stall.
    clock->wall_delta = clock->wall > 0 ? fmin(now - clock->wall, 0.25) : 1.0 / 60;
    clock->wall = now;
    if (input->since.presses[GLFW_KEY_P] % 2) clock->paused = !clock->paused;
    if (input->since.presses[GLFW_KEY_SPACE]) clock->started = false;
    clock->delta = clock->paused ? 0 : clock->fixed ? 1.0 / 60 : clock->wall_delta;
    clock->frame = clock->started ? clock->frame + !clock->paused : clock->first_frame;
    clock->time =
        clock->fixed || !clock->started ? clock->frame / 60.0 : clock->time + clock->delta;
    clock->started |= !clock->paused;
}

// A point u picture heights from the middle shows center + u * scale.
typedef struct {
    double center[2], scale;
} Framing;

enum { YAW = 3, PITCH = 4 }; // a camera is x, y, z and these angles

typedef struct {
    Framing shown, goal;
    double camera[5], speed;
} View;

static View view_home(const Options *options)
{
    const Framing start = {{options->center[0], options->center[1]}, 1 / options->zoom};
    View view = {start, start, .speed = 0.4};
    memcpy(view.camera, options->camera, sizeof view.camera);
    return view;
}

// Neighbouring pixels must be at least one float apart, and floats near p are |p| / 2^23 apart.
// Shaders add offsets of their own, so |p| counts as at least a quarter.
static double zoom_ceiling(const Options *options, const Job *job, const double point[2])
{
    if (options->max_zoom > 0) return options->max_zoom;
    if (job->header.max_zoom > 0) return job->header.max_zoom;
    return 0x1p23 / (job->state.size.height * fmax(fmax(fabs(point[0]), fabs(point[1])), 0.25));
}

static void view_pan_and_zoom(View *view, const Input *input, const Options *options,
                              const Job *job, double seconds)
{
    Framing *const shown = &view->shown, *const goal = &view->goal;
    double anchor[2]; // what is under the cursor now, in the view as shown
    for (int axis = 0; axis < 2; axis++) {
        shown->center[axis] -= input->since.drag[axis] * shown->scale;
        goal->center[axis] -= input->since.drag[axis] * goal->scale;
        anchor[axis] = shown->center[axis] + input->cursor[axis] * shown->scale;
    }
    if (input->since.scroll != 0) {
        const double least = fmin(goal->scale, 1 / zoom_ceiling(options, job, anchor));
        goal->scale =
            fmin(fmax(goal->scale * pow(0.8, input->since.scroll), least), fmax(goal->scale, 1e3));
        for (int axis = 0; axis < 2; axis++)
            goal->center[axis] = anchor[axis] - input->cursor[axis] * goal->scale;
    }
    // Invariant one-ease: center + u * scale is the anchor at both ends, so it is at every blend of
    // them, provided that center and scale blend by the same factor.
    const double ease = 1 - exp(-12 * seconds);
    for (int axis = 0; axis < 2; axis++)
        shown->center[axis] += ease * (goal->center[axis] - shown->center[axis]);
    shown->scale += ease * (goal->scale - shown->scale);
}

// Right, up and forward, in a world where z is up.
static void camera_axes(const double camera[5], double axes[3][3])
{
    const double cy = cos(camera[YAW]), sy = sin(camera[YAW]);
    const double cp = cos(camera[PITCH]), sp = sin(camera[PITCH]);
    const double rows[3][3] = {{sy, -cy, 0}, {-sp * cy, -sp * sy, cp}, {cp * cy, cp * sy, sp}};
    memcpy(axes, rows, sizeof rows);
}

static void view_fly(View *view, const Input *input, double seconds)
{
    double *const camera = view->camera, axes[3][3];
    const double *const drag = input->since.drag;
    camera[YAW] -= 2 * drag[0];
    if (drag[1] != 0) camera[PITCH] = fmax(fmin(camera[PITCH] - 2 * drag[1], M_PI / 2), -M_PI / 2);
    view->speed = fmin(fmax(view->speed * pow(1.25, input->since.scroll), 1e-4), 1e4);
    const bool *const held = input->held;
    const int haste = held[GLFW_KEY_LEFT_SHIFT] || held[GLFW_KEY_RIGHT_SHIFT] ? 4 : 1;
    const int right = held[GLFW_KEY_D] - held[GLFW_KEY_A], up = held[GLFW_KEY_E] - held[GLFW_KEY_Q];
    const int forward = held[GLFW_KEY_W] - held[GLFW_KEY_S];
    camera_axes(camera, axes);
    for (int i = 0; i < 3; i++)
        camera[i] += haste * view->speed * seconds *
                     (right * axes[0][i] + up * (i == 2) + forward * axes[2][i]);
}

// ---- Controls -----------------------------------------------------------------------------------

struct Controls {
    const Options *options;
    GLFWwindow *window;
    Input input;
    Clock clock;
    View view;
    double titled_at;
    uint32_t frames_since_title;
};

static Controls *controls_create(const Options *options, GLFWwindow *window)
{
    Controls *const controls = MEMORY_CHECK(malloc(sizeof *controls));
    *controls = (Controls){options, window, .clock.fixed = options->fixed_clock,
                           .view = view_home(options)};
    controls->clock.first_frame = options->start_frame;
    if (!window) return controls;
    glfwSetWindowUserPointer(window, &controls->input);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetKeyCallback(window, on_key);
    pointer_measure(window, options->size, &controls->input);
    return controls;
}

// GLFW calls back only while it handles events, and it handles none after this.
static void controls_destroy(Controls *controls)
{
    free(controls);
}

static void controls_reset(Controls *controls)
{
    controls->clock.started = false;
    controls->view = view_home(controls->options);
}

static Requests controls_requests(const Controls *controls)
{
    const Input *const input = &controls->input;
    return (Requests){
        .screenshot = input->since.presses[GLFW_KEY_F12],
        .reload = input->since.presses[GLFW_KEY_R],
        .reseed = input->since.presses[GLFW_KEY_SPACE],
    };
}

static VkExtent2D controls_size(const Controls *controls, const Job *job, VkExtent2D window)
{
    const bool held = !controls->window || controls->options->capture || job->header.fixed_size;
    return held ? job->state.size : window;
}

static Push controls_push(const Controls *controls, const Job *job)
{
    const View *const view = &controls->view;
    Push push = push_create(job->state.size, view->shown.center, 1 / view->shown.scale);
    for (int i = 0; i < 2; i++) push.mouse[i] = (float)controls->input.mouse[i];
    push.time = (float)controls->clock.time;
    push.delta_time = (float)controls->clock.delta;
    push.frame = controls->clock.frame;
    push.particle_count = job->header.particle_count;
    push.fov_scale = (float)tan(M_PI / 6);
    double axes[3][3];
    camera_axes(view->camera, axes);
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 3; i++)
            push.camera[row][i] = (float)(row == 0 ? view->camera[i] : axes[row - 1][i]);
    return push;
}

static Moment controls_advance(Controls *controls, const Job *job)
{
    Input *const input = &controls->input;
    View *const view = &controls->view;
    if (controls->window && !same_size(input->picture, job->state.size))
        pointer_measure(controls->window, job->state.size, input);
    clock_tick(&controls->clock, input);
    const double seconds = controls->clock.wall_delta;
    if (input->since.presses[GLFW_KEY_HOME]) *view = view_home(controls->options);
    if (job->header.camera3d) view_fly(view, input, seconds);
    else view_pan_and_zoom(view, input, controls->options, job, seconds);
    const Moment moment = {.push = controls_push(controls, job), .paused = controls->clock.paused};
    memset(&input->since, 0, sizeof input->since);
    return moment;
}

// Four times a second.
static void controls_report(Controls *controls, const Job *job, const Watch *watch,
                            const Commands *timed, uint32_t frames_left)
{
    const double now = seconds_now();
    controls->frames_since_title++;
    if (controls->titled_at == 0) controls->titled_at = now;
    if (now < controls->titled_at + 0.25) return;
    char title[MAX_PATH_BYTES + 96 * (MAX_PASSES + 1)];
    const char *const path = watch->path;
    const char *const name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    int length = sprintf(title, "%.4000s | %.0f fps", name,
                         controls->frames_since_title / (now - controls->titled_at));
    if (controls->clock.paused) length += sprintf(title + length, " | paused");
    if (watch->failed) length += sprintf(title + length, " | last save failed");
    const Pass *const passes = job->header.passes;
    for (uint32_t i = 0; i < job->header.pass_count && i + 1 < timed->stamp_count; i++)
        if (passes[i].when & (WHEN_RUNNING | WHEN_DRAWING))
            length +=
                sprintf(title + length, " | %s %.2f ms", passes[i].name, fmin(timed->ms[i], 1e9));
    if (controls->window) glfwSetWindowTitle(controls->window, title);
    else if (*erase_line()) fprintf(stderr, "%u frames to go%s\r", frames_left, erase_line());
    controls->titled_at = now;
    controls->frames_since_title = 0;
}

// ---- JSON ---------------------------------------------------------------------------------------

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Sorts the samples.
static double median(double *samples, uint32_t count)
{
    qsort(samples, count, sizeof *samples, by_value);
    return (samples[count / 2] + samples[(count - 1) / 2]) / 2;
}

static bool bench_write(const Options *options, const char *device, const Header *header,
                        double *samples)
{
    const uint32_t count = options->frames;
    Text json = {0};
    text_add(&json, "{\"device\": \"");
    for (const char *at = device; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            text_add(&json, "\\u%04x", (unsigned)*at);
        else text_add(&json, "%c", *at);
    }
    text_add(&json, "\", \"frame_ms\": %.6f, \"passes\": [", median(samples, count));
    const char *comma = "";
    for (uint32_t i = 0; i < header->pass_count; i++) {
        if (!(header->passes[i].when & (WHEN_RUNNING | WHEN_DRAWING))) continue;
        double *const row = samples + (size_t)(i + 1) * count;
        text_add(&json, "%s\n  {\"name\": \"%s\", \"samples_ms\": [", comma,
                 header->passes[i].name);
        for (uint32_t n = 0; n < count; n++) text_add(&json, "%s%.6f", n ? ", " : "", row[n]);
        const double middle = median(row, count);
        text_add(&json, "], \"median_ms\": %.6f, \"min_ms\": %.6f, \"max_ms\": %.6f}", middle,
                 row[0], row[count - 1]);
        comma = ",";
    }
    text_add(&json, "\n]}\n");
    const bool ok = output_write(options->bench, json.bytes, json.size);
    free(json.bytes);
    return ok;
}
