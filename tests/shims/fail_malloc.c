// Fails one malloc of FAIL_BYTES bytes while the GPU has work that the host has not waited for.
#include "shim.h"

#include <errno.h>
#include <vulkan/vulkan.h>

// The driver's threads allocate too, and must not be hit.
static _Thread_local size_t doomed_size __attribute__((tls_model("initial-exec")));

// The allocator behind this one: ASan's if it is loaded, else the C library's. REAL cannot find it,
// because dlsym itself allocates while ASan is starting.
extern void *asan_malloc(size_t size) __asm__("__interceptor_malloc") __attribute__((weak));
extern void *libc_malloc(size_t size) __asm__("__libc_malloc");

void *malloc(size_t size)
{
    if (!doomed_size || size != doomed_size)
        return asan_malloc ? asan_malloc(size) : libc_malloc(size);
    doomed_size = 0;
    fputs("shim: malloc failed after a submit\n", stderr);
    errno = ENOMEM;
    return NULL;
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t submitCount, const VkSubmitInfo2 *pSubmits,
                        VkFence fence)
{
    const VkResult result = REAL(vkQueueSubmit2)(queue, submitCount, pSubmits, fence);
    const char *bytes = getenv("FAIL_BYTES");
    doomed_size = bytes ? strtoul(bytes, NULL, 10) : 0;
    return result;
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
                         VkBool32 waitAll, uint64_t timeout)
{
    doomed_size = 0;
    return REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
}

// The validation layer names what was left undestroyed only if the teardown gets this far.
void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *pAllocator)
{
    REAL(vkDestroyInstance)(instance, pAllocator);
    fputs("shim: the instance was destroyed\n", stderr);
}
