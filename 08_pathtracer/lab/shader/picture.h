// The picture's size, which is settled before the header is parsed, since most sizes depend on it.
#ifndef LAB_PICTURE_H
#define LAB_PICTURE_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "directive.h"
#include "header.h"

typedef struct {
    VkExtent2D size;
    bool fixed; // it keeps that size, whatever the window's
} Picture;

// The picture follows the window, unless //!size or a file of --load or --dump fixes it. Its size
// is then the first of: --size, that of a PPM which fills a picture-sized image, //!size, and the
// default. This prints nothing, and leaves every mistake for the parser to report.
Picture picture_settle(Directive context, uint32_t particle_count, VkExtent2D window);

// //!size W H, which by now needs only to be checked.
bool directive_size(const Directive *directive, Header *header);

#endif
