// A window and its surface.
#ifndef LAB_WINDOW_H
#define LAB_WINDOW_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

// After Vulkan's header, so that GLFW declares its Vulkan functions.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "../base/options.h"
#include "../gpu/instance.h"

// With --headless all are null.
typedef struct {
    GLFWwindow *handle;
    VkSurfaceKHR surface;    // the window, as Vulkan knows it
    const char **extensions; // those that the instance needs for a surface on this platform
    uint32_t extension_count;
} Window;

// Opens the window, if there is to be one.
Window window_create(const Options *options);

void window_destroy(const Instance *instance, const Window *window);

// Whether the user has closed the window, or pressed Esc or Ctrl-C.
bool should_stop(GLFWwindow *window);

// Where a picture goes in a window: centred, and as large as fits with its shape intact.
VkRect2D picture_place(VkExtent2D picture, VkExtent2D window);

#endif
