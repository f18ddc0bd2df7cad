// The error macros. Messages go to stderr; results, and nothing else, go to stdout.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum {
    EXIT_RUN_FAILED = 1, // a Vulkan or validation error, a wrong result, a time-out, a lost file
    EXIT_BAD_INPUT = 2,  // bad usage, or a shader or input file that cannot be loaded
};

// On a terminal, a message lands on top of the progress line, whose tail must go.
static inline const char *erase_line(void)
{
    return isatty(STDERR_FILENO) ? "\033[K" : "";
}

// Prints one line. The first argument is a literal format, never a user's text.
#define SAY(...) (fprintf(stderr, __VA_ARGS__), fprintf(stderr, "%s\n", erase_line()))

// Prints one line and yields false, for `return REFUSE("why");`.
#define REFUSE(...) (SAY(__VA_ARGS__), false)

// Prints one line and ends the process without teardown: the driver's exit handlers would wait
// for a GPU that may never answer.
#define FAIL(status, ...) (SAY(__VA_ARGS__), fflush(stdout), _Exit(status))

// Negative results are errors. Positive ones, such as VK_SUBOPTIMAL_KHR, are kinds of success.
#define VK_CHECK(...) check_result((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

// Yields an allocation's pointer, or ends the run if there is none.
#define MEMORY_CHECK(...) check_memory((__VA_ARGS__), __FILE__, __LINE__)

#define LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

static inline const char *result_text(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "initialisation failed";
    case VK_ERROR_DEVICE_LOST: return "the device was lost (a GPU fault, or a shader ran too long)";
    case VK_ERROR_LAYER_NOT_PRESENT: return "a layer is missing";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "an extension is missing";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "a feature is missing";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no compatible driver";
    case VK_ERROR_SURFACE_LOST_KHR: return "the window's surface was lost";
    default: return "Vulkan error";
    }
}

static inline void check_result(VkResult result, const char *call, const char *file, int line)
{
    int name_length = 0;
    while (call[name_length] && call[name_length] != '(') name_length++;
    if (result < VK_SUCCESS)
        FAIL(EXIT_RUN_FAILED, "%s:%d: %.*s: %s (VkResult %d)", file, line, name_length, call,
             result_text(result), (int)result);
}

static inline void *check_memory(void *memory, const char *file, int line)
{
    if (!memory) FAIL(EXIT_RUN_FAILED, "%s:%d: out of host memory", file, line);
    return memory;
}

#endif
