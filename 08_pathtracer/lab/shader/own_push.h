// A shader's own push block, which --push fills in place of the host's.
#ifndef LAB_OWN_PUSH_H
#define LAB_OWN_PUSH_H

#include <stdbool.h>
#include <stdint.h>

#include "../base/options.h"
#include "push.h"
#include "spirv.h"

// Makes the block of each of `count` modules, which spirv_check has passed: zeros, with --push's
// values where that module has their names. A module with no words is passed over. It refuses a
// name that no module has, and a value that is not of its member's type.
bool own_pushes_fill(const Options *options, const Spirv *modules, uint32_t count, Push *blocks);

#endif
