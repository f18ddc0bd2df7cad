// Samplers: reading an image between its texels.
#ifndef LAB_SAMPLERS_H
#define LAB_SAMPLERS_H

#include <stdbool.h>

#include "../shader/header.h"
#include "../shader/source.h"
#include "device.h"
#include "resources.h"

// Makes the sampler that a SAMPLED_IMAGE describes.
void sampler_create(const Gpu *gpu, Resource *resource);

// Whether the device can filter the image as this binding asks.
bool sampler_check_filter(const Gpu *gpu, const Source *source, const Header *header,
                          const Binding *sampler);

#endif
