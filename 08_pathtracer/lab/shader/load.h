// The files of --load and --dump: whether they fit a header, and reading one.
#ifndef LAB_LOAD_H
#define LAB_LOAD_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../base/options.h"
#include "header.h"

// Whether the header has the bindings that --load and --dump name, at the sizes of the files.
bool files_fit(const Options *options, const Header *header);

// The file that fills the resource which stands at binding B before the first frame, or NULL. That
// frame opens with a swap, so of a pair with two files each gets the other's. A file for the one
// that is read alone fills both.
const char *load_path(const Options *options, const Header *header, uint32_t b);

// Reads a file for --load, as the bytes of this binding.
bool load_read(const char *path, const Binding *binding, void *bytes);

#endif
