#include "picture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../base/files.h"
#include "expression.h"
#include "ppm.h"

static bool size_read(const Directive *directive, const Header *header, VkExtent2D *size)
{
    const uint32_t most = (uint32_t)fmin(MAX_SIDE, directive->device->limits.maxImageDimension2D);
    Constant sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (!size_evaluate(directive, header, directive->words[1 + i], most, &sides[i]))
            return false;
        if (sides[i].value == 0 || sides[i].follows_picture)
            return REFUSE_AT(
                directive, "each side of //!size is at least 1, and cannot depend on the picture");
    }
    *size = (VkExtent2D){(uint32_t)sides[0].value, (uint32_t)sides[1].value};
    return true;
}

bool directive_size(const Directive *directive, Header *header)
{
    if (directive->count != 3) return REFUSE_AT(directive, "expected //!size W H");
    if (header->size_line) return REFUSE_AT(directive, "the picture's size is already given");
    header->size_line = directive->line;
    return size_read(directive, header, &(VkExtent2D){0});
}

// What the directives have to do with the picture.
typedef struct {
    VkExtent2D declared;        // by //!size; 0 by 0 without one
    bool follows[MAX_BINDINGS]; // the binding's size depends on the picture's
    bool alike[MAX_BINDINGS];   // and it is an rgba8 image of just that size
} Survey;

// A constant that cannot be worked out at this size counts as 0.
static void survey_constant(const Directive *directive, Header *scope)
{
    const char *const name = directive->words[1];
    if (!is_name(name) || scope->constant_count == MAX_CONSTANTS) return;
    const char *const given = define_find(directive->options, name);
    const char *const text = given ? given : directive->words[2];
    Constant constant = {0};
    size_evaluate(directive, scope, text, UINT32_MAX, &constant);
    constant.follows_picture = size_follows_picture(scope, text);
    memcpy(constant.name, name, strlen(name));
    scope->constants[scope->constant_count++] = constant;
}

static void survey_image(const Directive *directive, const Header *scope, uint32_t b, Survey *found)
{
    const char *const extent = directive->words[3];
    const bool sized = *extent && strcmp(extent, "clear") != 0;
    uint32_t sides[2] = {scope->size.width, scope->size.height};
    found->follows[b] = !sized || size_follows_picture(scope, extent);
    found->alike[b] =
        found->follows[b] && !strcmp(directive->words[2], "rgba8") &&
        (!sized || sizes_evaluate(directive, scope, extent, 2, sides, &(bool){false})) &&
        same_size((VkExtent2D){sides[0], sides[1]}, scope->size);
}

// Only `alike` depends on the size that the picture is supposed to have.
static Survey survey(Directive directive, uint32_t particle_count, VkExtent2D supposed)
{
    Survey found = {.follows[0] = true, .alike[0] = true};
    Header scope = {.size = supposed, .particle_count = particle_count}; // the names that sizes use
    directive.quiet = true;
    bool in_comment = false;
    for (const char *at = directive.source->text.bytes;
         directive_next(&at, &in_comment, &directive);) {
        const char *const name = directive.words[0];
        if (!strcmp(name, "const")) survey_constant(&directive, &scope);
        if (!strcmp(name, "size") && !found.declared.width)
            size_read(&directive, &scope, &found.declared);
        if (!strcmp(name, "accumulate")) found.follows[1] = true; // the sum
        if (!strcmp(name, "nbody")) found.follows[3] = true; // the image that light is added in
        uint32_t b;
        if (!whole_number(directive.words[1], MAX_BINDINGS - 1, &b)) continue;
        if (!strcmp(name, "image")) survey_image(&directive, &scope, b, &found);
        if (strcmp(name, "buffer") != 0) continue;
        found.follows[b] = size_follows_picture(&scope, directive.words[2]);
        found.alike[b] = false;
    }
    return found;
}

Picture picture_settle(Directive context, uint32_t particle_count, VkExtent2D window)
{
    const Options *const options = context.options;
    const Survey found = survey(context, particle_count, options->size);
    // A file has one size. If its binding followed the window, a resize would make it a misfit.
    bool fixed = found.declared.width > 0;
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        fixed |= found.follows[b] && (options->loads[b] || options->dumps[b]);
    if (!fixed) return (Picture){window, false};
    if (options->size_given) return (Picture){options->size, true};

    const VkExtent2D own = found.declared.width ? found.declared : options->size;
    const VkDeviceSize raw = 4 * (VkDeviceSize)own.width * own.height; // such a file is no PPM
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        if (!options->loads[b] || has_size(options->loads[b], raw)) continue;
        const Ppm ppm = ppm_open(options->loads[b]);
        if (!ppm.file) continue;
        fclose(ppm.file);
        if (survey(context, particle_count, ppm.size).alike[b]) return (Picture){ppm.size, true};
    }
    return (Picture){own, true};
}
