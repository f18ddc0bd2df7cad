// Compiling GLSL to SPIR-V, with shaderc.
#ifndef LAB_COMPILE_H
#define LAB_COMPILE_H

#include <stdbool.h>
#include <stdint.h>

#include <shaderc/shaderc.h>

#include "../base/options.h"
#include "header.h"
#include "profile.h"
#include "source.h"
#include "spirv.h"

typedef struct {
    shaderc_compiler_t shaderc; // kept, because a new one spends 150 ms on its first shader
    const Profile *profile;     // the device that it compiles for
} Compiler;

// The profile must last as long as the compiler.
Compiler compiler_create(const Profile *profile);

void compiler_destroy(const Compiler *compiler);

// Compiles a shader of the host's own. The caller frees the words.
Spirv builtin_compile(const Compiler *compiler, const char *glsl);

// Compiles a source, with macros that describe the device and name the pass. The caller frees the
// words.
bool shader_compile(const Compiler *compiler, const Options *options, const Source *source,
                    const Header *header, uint32_t pass, Spirv *spirv);

#endif
