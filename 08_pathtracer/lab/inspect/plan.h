// Compiling a shader for the interpreter, which stands in for a device.
#ifndef LAB_PLAN_H
#define LAB_PLAN_H

#include <stdbool.h>

#include "../base/options.h"
#include "../shader/header.h"
#include "../shader/push.h"
#include "../shader/source.h"
#include "code.h"
#include "settings.h"

typedef struct {
    Module modules[MAX_PASSES]; // for each pass that is listed first
    Push pushes[MAX_PASSES];    // what --push makes of their blocks
    uint32_t groups[MAX_PASSES][3];
} Plan;

// Reads the header and compiles every pass, or says why the shader cannot be inspected.
bool plan_make(const Options *options, const Source *source, const Settings *settings,
               Header *header, Plan *plan);

// Whether or not it could be made.
void plan_free(Plan *plan);

#endif
