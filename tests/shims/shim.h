// A shim is a library for LD_PRELOAD. It stands between a stage and Vulkan, GLFW or the C library,
// to watch the calls or to play a machine that we do not have. Include this header first.
#ifndef SHIM_H
#define SHIM_H

#define _GNU_SOURCE // NOLINT: the C library's own switch, for RTLD_NEXT
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The function that the shim's own of this name hides.
#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

// A test steers a running shim with files in its folder. A state lasts while its file exists. An
// event happens once and takes its file away, which tells the test that it has happened.
static inline bool state(const char *file)
{
    return access(file, F_OK) == 0;
}

static inline bool event(const char *file)
{
    return unlink(file) == 0;
}

#endif
