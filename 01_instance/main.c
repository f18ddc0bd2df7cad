// Stage 01: an instance, watched by the validation layer.
// It lists the devices that Vulkan can see, with their queues, memory and compute limits.
// A comment that opens with "Invariant" gives a rule, which `make break-NAME` breaks on purpose.
// Each section uses only those above it. Start at Main, and follow its calls upward.
#define _XOPEN_SOURCE 700

#include <stdbool.h>
#include <string.h>

#include <vulkan/vulkan.h>

#include "../common/check.h"

// ---- Options ------------------------------------------------------------------------------------

static const char HELP[] =
    "usage: 01_instance [--help] [options]\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n";

static struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
} options;

static void options_parse(char **argv)
{
    for (const char *flag; (flag = *++argv);) {
        if (!strcmp(flag, "--help")) exit(fputs(HELP, stdout) == EOF);
        else if (!strcmp(flag, "--validate")) options.validation = VALIDATE_ALWAYS;
        else if (!strcmp(flag, "--no-validate")) options.validation = VALIDATE_NEVER;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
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

static bool has_extension(const char *name)
{
    VkExtensionProperties list[512];
    uint32_t count = LENGTH(list);
    VK_CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(list[i].extensionName, name) == 0) return true;
    return false;
}

// Connects to Vulkan, and lists the devices.
static void instance_create(bool validate)
{
    // Drivers that translate to another API, such as MoltenVK, are hidden unless we ask for them.
    const bool portable = has_extension(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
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

// ---- The device list ----------------------------------------------------------------------------

// One run of a shader is an invocation. Those of a subgroup step together, those of a workgroup
// share a little fast memory, and a dispatch starts many workgroups.
static void print_limits(VkPhysicalDevice device, uint32_t index)
{
    static const char *const kinds[] = {"other", "integrated", "discrete", "virtual", "CPU"};
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
    };
    // A query fills every struct on the pNext chain. That is how Vulkan grows without new calls.
    VkPhysicalDeviceProperties2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &subgroup,
    };
    vkGetPhysicalDeviceProperties2(device, &query);
    const VkPhysicalDeviceProperties *const about = &query.properties;
    const uint32_t *const size = about->limits.maxComputeWorkGroupSize;
    const uint32_t *const groups = about->limits.maxComputeWorkGroupCount;
    printf("device %u: %s (%s, Vulkan %u.%u)\n", index, about->deviceName, kinds[about->deviceType],
           VK_API_VERSION_MAJOR(about->apiVersion), VK_API_VERSION_MINOR(about->apiVersion));
    printf("  workgroup: %u invocations, at most %u x %u x %u\n",
           about->limits.maxComputeWorkGroupInvocations, size[0], size[1], size[2]);
    printf("  workgroups a dispatch: %u x %u x %u\n", groups[0], groups[1], groups[2]);
    printf("  subgroup: %u invocations\n", subgroup.subgroupSize);
    printf("  shared memory: %u bytes\n", about->limits.maxComputeSharedMemorySize);
    printf("  storage buffer: %u bytes\n", about->limits.maxStorageBufferRange);
    printf("  push constants: %u bytes\n", about->limits.maxPushConstantsSize);
}

static void print_queues_and_memory(VkPhysicalDevice device)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = LENGTH(families);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++)
        printf("  queue family %u: %u x%s%s%s\n", i, families[i].queueCount,
               families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT ? " graphics" : "",
               families[i].queueFlags & VK_QUEUE_COMPUTE_BIT ? " compute" : "",
               families[i].queueFlags & VK_QUEUE_TRANSFER_BIT ? " transfer" : "");

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        const VkMemoryType type = memory.memoryTypes[i];
        printf("  memory type %u: heap %u of %u MiB%s%s%s\n", i, type.heapIndex,
               (uint32_t)(memory.memoryHeaps[type.heapIndex].size >> 20),
               type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT ? ", device-local" : "",
               type.propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT ? ", host-visible" : "",
               type.propertyFlags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT ? ", cached" : "");
    }
}

// ---- Main ---------------------------------------------------------------------------------------

int main(int argc, char **argv)
{
    if (argc < 1) return EXIT_BAD_INPUT;
    options_parse(argv);
    validation_prepare();
    instance_create(options.validation != VALIDATE_NEVER);
    for (uint32_t i = 0; i < instance.count; i++) {
        print_limits(instance.devices[i], i);
        print_queues_and_memory(instance.devices[i]);
    }
    instance_destroy();
    return instance.errors ? EXIT_RUN_FAILED : EXIT_SUCCESS;
}
