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
    bool quiet; // its mistakes are not reported
    uint32_t line, count;
    char words[8][256]; // the name first; "" past the last
    bool too_long;
} Directive;

// REFUSE, with the directive's file and line before the message.
#define REFUSE_AT(where, ...) \
    ((void)((where)->quiet || REFUSE_LINE((where)->source, (where)->line, __VA_ARGS__)), false)

// Finds the next directive from the cursor on, and splits it into words.
bool directive_next(const char **cursor, bool *in_comment, Directive *directive);

// Refuses a directive whose words did not all fit.
bool directive_check_length(const Directive *directive);

// Digits and nothing else: not -5, 1e5 or 65,536.
bool whole_number(const char *text, uint64_t limit, uint32_t *number);

#endif
