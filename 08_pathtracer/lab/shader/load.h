// The files of --load and --dump: whether they fit a header, and reading one.
#ifndef LAB_LOAD_H
#define LAB_LOAD_H

#include <stdbool.h>

#include <vulkan/vulkan.h>

#include "../base/options.h"
#include "header.h"

// The size of the first PPM that is to fill a picture-sized image, if there is one. With no header
// yet, it guesses that any PPM is.
void ppm_find_size(const Options *options, const Header *header, VkExtent2D *size);

// Whether the header has the bindings that --load and --dump name, at the sizes of the files.
bool files_fit(const Options *options, const Header *header);

// Reads a file for --load, as the bytes of this binding.
bool load_read(const char *path, const Binding *binding, void *bytes);

#endif
