// Reading a source's directives into a header.
#ifndef LAB_PARSE_H
#define LAB_PARSE_H

#include <stdbool.h>

#include <vulkan/vulkan.h>

#include "../base/options.h"
#include "header.h"
#include "source.h"

// Whether every file could be read. It also warns of unknown directives.
bool source_check(const Source *source);

// Reads the directives. The picture gets the window's size, unless something fixes its own.
bool header_parse(const Source *source, const Options *options,
                  const VkPhysicalDeviceProperties *device, VkExtent2D window, Header *header);

#endif
