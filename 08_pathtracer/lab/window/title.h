// Showing the frame rate and the GPU's times in the title, or the progress on a terminal.
#ifndef LAB_TITLE_H
#define LAB_TITLE_H

#include <stdbool.h>
#include <stdint.h>

#include "../gpu/commands.h"
#include "../gpu/watch.h"
#include "../shader/header.h"
#include "window.h"

typedef struct {
    GLFWwindow *window; // or NULL
    double shown_at;
    uint32_t frames_since;
} Title;

// Called with each frame. It shows new figures four times a second.
void title_update(Title *title, const Header *header, const Watch *watch, bool paused,
                  const Commands *timed, uint32_t frames_left);

#endif
