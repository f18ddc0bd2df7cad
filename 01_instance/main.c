// Stage 01: an instance, watched by the validation layer.
// It lists the devices that Vulkan can see, with their queues, memory and compute limits.
//
// Contents. Start at Main, and follow its calls upward.
//   Options           what the command line asks for
//   Instance          the connection to Vulkan, and the validation layer
//   The device list   what each device can do
//   Main              the order of it all
//   Command line      reading the options, which takes no Vulkan
#define _XOPEN_SOURCE 700

#include <stdbool.h>
#include <string.h>

#include <vulkan/vulkan.h>

#include "../common/check.h"

// ---- Options ------------------------------------------------------------------------------------

typedef struct {
    enum { VALIDATE_IF_INSTALLED, VALIDATE_ALWAYS, VALIDATE_NEVER } validation;
} Options;

static Options options_parse(char **argv); // see Command line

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

// ---- The device list ----------------------------------------------------------------------------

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
    const Options options = options_parse(argv);
    Instance instance;
    instance_create(&options, &instance);
    for (uint32_t i = 0; i < instance.device_count; i++) {
        print_limits(instance.devices[i], i);
        print_queues_and_memory(instance.devices[i]);
    }
    instance_destroy(&instance);
    return instance.errors ? EXIT_RUN_FAILED : EXIT_SUCCESS;
}

// ---- Command line -------------------------------------------------------------------------------

static const char HELP[] =
    "usage: 01_instance [options]\n"
    "  --validate                fail if the validation layer is not installed\n"
    "  --no-validate             run without the validation layer\n"
    "  --help                    print this\n";

static _Noreturn void help(void)
{
    fputs(HELP, stdout);
    exit(EXIT_SUCCESS);
}

static Options options_parse(char **argv)
{
    Options options = {0};
    for (const char *flag; (flag = *++argv);) {
        if (!strcmp(flag, "--help")) help();
        else if (!strcmp(flag, "--validate")) options.validation = VALIDATE_ALWAYS;
        else if (!strcmp(flag, "--no-validate")) options.validation = VALIDATE_NEVER;
        else FAIL(EXIT_BAD_INPUT, "%s: unknown option or extra argument (see --help)", flag);
    }
    return options;
}
