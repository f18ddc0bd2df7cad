// The error macros. Messages go to stderr; results, and nothing else, go to stdout.
#ifndef CHECK_H
#define CHECK_H

#include "result_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum {
    EXIT_RUN_FAILED = 1, // a Vulkan or validation error, a wrong result, a time-out, a lost file
    EXIT_BAD_INPUT = 2,  // bad usage, or a shader or input file that cannot be loaded
};

#ifdef _WIN32
// Declared here because <windows.h> would take names such as `near` and `far` from every stage.
__declspec(dllimport) int __stdcall GetConsoleMode(void *console, unsigned long *mode);
__declspec(dllimport) int __stdcall SetConsoleMode(void *console, unsigned long mode);
#endif

// On a terminal, a message lands on top of the progress line, whose tail must go. This is the
// escape that erases it, or "" where escapes do not work and no progress line may be shown.
static inline const char *erase_line(void)
{
#ifdef _WIN32 // a console obeys escapes only when asked to, and an old one refuses
    void *const console = (void *)_get_osfhandle(STDERR_FILENO);
    const unsigned long obey_escapes = 4; // ENABLE_VIRTUAL_TERMINAL_PROCESSING
    unsigned long mode;
    if (!GetConsoleMode(console, &mode) || !SetConsoleMode(console, mode | obey_escapes)) return "";
#endif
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

static inline void check_result(VkResult result, const char *call, const char *file, int line)
{
    int name_length = 0;
    while (call[name_length] && call[name_length] != '(') name_length++;
    if (result < VK_SUCCESS)
        FAIL(EXIT_RUN_FAILED, "%s:%d: %.*s: %s", file, line, name_length, call,
             result_text(result));
}

static inline void *check_memory(void *memory, const char *file, int line)
{
    if (!memory) FAIL(EXIT_RUN_FAILED, "%s:%d: out of host memory", file, line);
    return memory;
}

#endif
