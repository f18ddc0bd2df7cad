// Plays a file manager. When the link ./drop appears, the path in it is dropped on the window.
#include "shim.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static GLFWwindow *target;
static GLFWdropfun on_drop;

GLFWdropfun glfwSetDropCallback(GLFWwindow *window, GLFWdropfun callback)
{
    target = window;
    on_drop = callback;
    return REAL(glfwSetDropCallback)(window, callback);
}

static void deliver(void)
{
    static char path[4096];
    if (!on_drop || readlink("drop", path, sizeof path - 1) < 0 || !event("drop")) return;
    on_drop(target, 1, (const char *[]){path});
    memset(path, 0, sizeof path); // GLFW's paths last only until the callback returns
}

void glfwPollEvents(void)
{
    REAL(glfwPollEvents)();
    deliver();
}

void glfwWaitEventsTimeout(double timeout)
{
    REAL(glfwWaitEventsTimeout)(timeout);
    deliver();
}
