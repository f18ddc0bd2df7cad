// Finding the //! lines of a source, and splitting them into words.
#ifndef LAB_DIRECTIVE_H
#define LAB_DIRECTIVE_H

#include <stdbool.h>
#include <stdint.h>

#include <vulkan/vulkan.h>

#include "../../../common/check.h"
#include "../base/options.h"
#include "source.h"

// One `//!name word word` line, and what its words are judged against.
typedef struct {
    const Source *source;
    const Options *options;
    const VkPhysicalDeviceProperties *device;
    bool size_settled; // the picture's size is known, and //!size does not change it
    uint32_t line, count;
    char words[8][256]; // the name first; "" past the last
    bool too_long;
} Directive;

#define REFUSE_AT(where, ...) (source_blame((where)->source, (where)->line), REFUSE(__VA_ARGS__))

// Finds the next directive from the cursor on, and splits it into words.
bool directive_next(const char **cursor, bool *in_comment, Directive *directive);

// Digits and nothing else: not -5, 1e5 or 65,536.
bool whole_number(const char *text, uint64_t limit, uint32_t *number);

#endif
