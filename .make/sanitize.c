// Linked into every program of a SANITIZE=1 build, so that it runs with no set-up.
#include <dlfcn.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look these names up.

// A finding exits with a status that no test expects. Tests may preload a shim ahead of ASan.
const char *__asan_default_options(void)
{
    return "exitcode=99:verify_asan_link_order=0:allocator_may_return_null=1";
}

const char *__ubsan_default_options(void)
{
    return "exitcode=99:print_stacktrace=1";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

// The driver and the layer keep a few allocations for the life of the process.
const char *__lsan_default_suppressions(void)
{
    return "leak:libVkLayer_khronos_validation.so\n"
           "leak:libvulkan_lvp.so\n"
           "leak:libLLVM\n";
}

// NOLINTEND(bugprone-reserved-identifier)

// The leak check runs at exit. A library unloaded before that would have no name to suppress, and
// whatever its globals point to would look lost.
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
