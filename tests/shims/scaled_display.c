// Plays a display with two pixels to each window unit, as on a Retina screen. The framebuffer keeps
// its size; the window's size and the cursor are halved.
#include "shim.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static GLFWcursorposfun on_cursor;

static void halve_cursor(GLFWwindow *window, double x, double y)
{
    if (on_cursor) on_cursor(window, x / 2, y / 2);
}

GLFWcursorposfun glfwSetCursorPosCallback(GLFWwindow *window, GLFWcursorposfun callback)
{
    const GLFWcursorposfun previous = on_cursor;
    on_cursor = callback;
    REAL(glfwSetCursorPosCallback)(window, halve_cursor);
    return previous;
}

void glfwGetCursorPos(GLFWwindow *window, double *xpos, double *ypos)
{
    REAL(glfwGetCursorPos)(window, xpos, ypos);
    if (xpos) *xpos /= 2;
    if (ypos) *ypos /= 2;
}

void glfwGetWindowSize(GLFWwindow *window, int *width, int *height)
{
    REAL(glfwGetWindowSize)(window, width, height);
    if (width) *width /= 2;
    if (height) *height /= 2;
}
