// Starts the spy, and makes the validation layer's first error the end of the run.
#define _POSIX_C_SOURCE 200809L
#include "spy.h"

#include <unistd.h>

VkPhysicalDevice spied_physical;
VkQueue spied_queue;

static PFN_vkCreateDebugUtilsMessengerEXT create_messenger;
// It prints every message but those that it knows to be false.
static PFN_vkDebugUtilsMessengerCallbackEXT stage_callback;

bool playing(const char *word)
{
    const char *const words = getenv("SPY");
    return words && strstr(words, word);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    const off_t before = lseek(STDERR_FILENO, 0, SEEK_CUR); // ../host.sh makes that a file
    stage_callback(severity, types, data, user);
    const bool printed = lseek(STDERR_FILENO, 0, SEEK_CUR) != before;
    if (printed && severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) _Exit(1);
    return VK_FALSE;
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_strict_messenger(VkInstance instance, const VkDebugUtilsMessengerCreateInfoEXT *info,
                        const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *messenger)
{
    VkDebugUtilsMessengerCreateInfoEXT strict = *info;
    stage_callback = info->pfnUserCallback;
    strict.pfnUserCallback = on_message;
    return create_messenger(instance, &strict, allocator, messenger);
}

PFN_vkVoidFunction spy_vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    const PFN_vkVoidFunction function = vkGetInstanceProcAddr(instance, name);
    if (strcmp(name, "vkCreateDebugUtilsMessengerEXT") != 0) return function;
    create_messenger = (PFN_vkCreateDebugUtilsMessengerEXT)function;
    return (PFN_vkVoidFunction)create_strict_messenger;
}

VkResult spy_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkDevice *device)
{
    const VkResult result = vkCreateDevice(physical, info, allocator, device);
    if (result != VK_SUCCESS) return result;
    spied_physical = physical;
    vkGetDeviceQueue(*device, info->pQueueCreateInfos->queueFamilyIndex, 0, &spied_queue);
    fputs("spy: the device works\n", stderr); // so what goes wrong from here on is the answer's
    alarm(10);                                // ends an endless loop
    return result;
}
