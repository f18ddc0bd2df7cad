// Device addresses: pointers for shaders.
#ifndef LAB_ADDRESSES_H
#define LAB_ADDRESSES_H

#include <vulkan/vulkan.h>

#include "../base/bounds.h"
#include "../shader/header.h"
#include "device.h"
#include "resources.h"

// Records the filling of each //!addresses table with the buffers' addresses.
void addresses_record(const Gpu *gpu, VkCommandBuffer cmd, const Header *header,
                      const Resource resources[MAX_BINDINGS]);

#endif
