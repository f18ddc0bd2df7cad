// The one way in which a failure of the window system ends a run.
#ifndef LAB_FAILURE_H
#define LAB_FAILURE_H

#include <vulkan/vulkan.h>

#include "../../../common/check.h"

#define TRY_HEADLESS "try --headless --capture FILE"

// Prints one line, as SAY does, and ends the run.
#define WINDOW_FAIL(...) (SAY(__VA_ARGS__), window_failed())

// VK_CHECK, for a call that asks something of the window system.
#define WINDOW_CHECK(...) window_check((__VA_ARGS__), #__VA_ARGS__)

// What saves the user's work.
typedef struct {
    void (*save)(const void *context);
    const void *context;
} Rescue;

// Says what to save if the window fails from now on. An empty Rescue saves nothing.
void rescue_set(Rescue next);

// Saves what rescue_set named, and ends the process.
_Noreturn void window_failed(void);

// Ends the run if the result is an error, and names the call.
void window_check(VkResult result, const char *call);

// Xlib calls exit() when its server fails, unless it has handlers to call. This gives it ours, if
// GLFW has loaded it.
void x11_failures_catch(void);

#endif
