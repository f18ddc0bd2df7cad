// Refusing a module that needs what the device or the header lacks.
#ifndef LAB_FIT_H
#define LAB_FIT_H

#include <stdbool.h>

#include "header.h"
#include "profile.h"
#include "source.h"
#include "spirv.h"

// Reads what a module needs, and refuses it if the device or the bindings lack that.
bool spirv_check(const Profile *profile, const Binding *bindings, const Source *source,
                 const Spirv *spirv);

#endif
