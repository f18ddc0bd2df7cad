// The keys and the pointer.
#ifndef LAB_INPUT_H
#define LAB_INPUT_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../base/bounds.h"
#include "../shader/push.h"
#include "window.h"

// What the user has done since the last frame, and what is still held.
typedef struct {
    double mouse[2];    // 0 to 1
    double cursor[2];   // in picture heights from the middle
    VkExtent2D picture; // the size that those two are measured on
    bool dragging;
    bool held[GLFW_KEY_LAST + 1];
    uint32_t buttons; // a bit for each that is held: left, right, middle
    double stroke[4]; // where the last drag got to and where it began: 0 to 1, y up
    struct {
        double drag[2], scroll;
        uint8_t presses[GLFW_KEY_LAST + 1];
        bool clicked;
        uint32_t buttons; // a bit for each that was pressed
        char dropped[MAX_PATH_BYTES];
    } since;
} Input;

// For a picture of a new size. The pointer has not moved, so this is no drag.
void pointer_measure(GLFWwindow *handle, VkExtent2D picture, Input *input);

// From now on, the window's events land in `input`.
void input_listen(GLFWwindow *window, VkExtent2D picture, Input *input);

// Puts the buttons and keys into the push block.
void input_push(const Input *input, Push *push);

#endif
