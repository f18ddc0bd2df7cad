#include "input.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// The cursor comes in window units, which on a scaled display are not pixels.
static void on_cursor(GLFWwindow *handle, double x, double y)
{
    Input *const input = glfwGetWindowUserPointer(handle);
    int units[2], pixels[2];
    glfwGetWindowSize(handle, &units[0], &units[1]);
    glfwGetFramebufferSize(handle, &pixels[0], &pixels[1]);
    if (!units[0] || !units[1] || !pixels[0] || !pixels[1]) return;
    const VkRect2D place =
        picture_place(input->picture, (VkExtent2D){(uint32_t)pixels[0], (uint32_t)pixels[1]});
    const double width = place.extent.width, height = place.extent.height;
    x = x * pixels[0] / units[0] - place.offset.x;
    y = y * pixels[1] / units[1] - place.offset.y;
    const double cursor[2] = {(x - width / 2.0) / height, (y - height / 2.0) / height};
    for (int axis = 0; axis < 2; axis++) {
        if (input->dragging) input->since.drag[axis] += cursor[axis] - input->cursor[axis];
        input->cursor[axis] = cursor[axis];
    }
    input->mouse[0] = fmin(fmax(x / width, 0), 1);
    input->mouse[1] = fmin(fmax(y / height, 0), 1);
    if (input->dragging) input->stroke[0] = input->mouse[0];
    if (input->dragging) input->stroke[1] = 1 - input->mouse[1];
}

void pointer_measure(GLFWwindow *handle, VkExtent2D picture, Input *input)
{
    const bool dragging = input->dragging;
    input->dragging = false;
    input->picture = picture;
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    on_cursor(handle, x, y);
    input->dragging = dragging;
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)modifiers;
    Input *const input = glfwGetWindowUserPointer(handle);
    const uint32_t bit = button <= GLFW_MOUSE_BUTTON_MIDDLE ? 1u << button : 0;
    input->buttons = action == GLFW_PRESS ? input->buttons | bit : input->buttons & ~bit;
    if (action == GLFW_PRESS) input->since.buttons |= bit;
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;
    input->dragging = action == GLFW_PRESS; // only later motion moves the view
    input->since.clicked |= input->dragging;
    for (int i = 0; input->dragging && i < 4; i++)
        input->stroke[i] = i % 2 ? 1 - input->mouse[1] : input->mouse[0];
}

static void on_scroll(GLFWwindow *handle, double x, double y)
{
    (void)x;
    ((Input *)glfwGetWindowUserPointer(handle))->since.scroll += y;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    Input *const input = glfwGetWindowUserPointer(handle);
    if (key == GLFW_KEY_UNKNOWN) return;
    if (action == GLFW_PRESS) input->since.presses[key]++;
    if (action == GLFW_PRESS && key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(handle, GLFW_TRUE);
    input->held[key] = action != GLFW_RELEASE;
}

static void on_drop(GLFWwindow *handle, int count, const char *paths[])
{
    Input *const input = glfwGetWindowUserPointer(handle);
    if (count > 0) snprintf(input->since.dropped, sizeof input->since.dropped, "%s", paths[0]);
}

void input_listen(GLFWwindow *window, VkExtent2D picture, Input *input)
{
    glfwSetWindowUserPointer(window, input);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetKeyCallback(window, on_key);
    glfwSetDropCallback(window, on_drop);
    pointer_measure(window, picture, input);
}

// The last parts of the camera's first two rows carry bits. A tap between two frames sets one too.
void input_push(const Input *input, Push *push)
{
    static const int arrows[] = {GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_UP, GLFW_KEY_DOWN};
    const uint32_t buttons = input->buttons | input->since.buttons;
    uint32_t keys = 0;
    for (int bit = 0; bit < 14; bit++) {
        const int key = bit < 10 ? GLFW_KEY_0 + bit : arrows[bit - 10];
        if (input->held[key] || input->since.presses[key]) keys |= 1u << bit;
    }
    memcpy(&push->camera[0][3], &buttons, sizeof buttons);
    memcpy(&push->camera[1][3], &keys, sizeof keys);
}
