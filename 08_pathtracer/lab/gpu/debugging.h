// Debugging: having the validation layer print for a shader, or check its accesses.
#ifndef LAB_DEBUGGING_H
#define LAB_DEBUGGING_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../base/options.h"
#include "../shader/header.h"
#include "../shader/source.h"
#include "../shader/spirv.h"

// The shader that the layer's reports are about. All are null while there is none to debug.
typedef struct {
    Source *const *source; // a reload replaces it
    const Header *header;
    const Spirv *modules; // by pass
} Debugged;

// Sets the layer up for --debug, before the instance is made. Layers before 1.4 have old names.
void validation_instrument(const Options *options, bool old_names);

// Warns if --debug bounds is known to crash this driver on such a module.
void bounds_warn_of_crash(const VkPhysicalDeviceProperties *device, const Source *source,
                          const Spirv *spirv);

// Prints what --debug has made the layer say, and counts a fault. Any other message gives false.
bool debug_report(const Debugged *shader, const char *id, const char *message, uint32_t *errors);

#endif
