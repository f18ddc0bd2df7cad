#define _XOPEN_SOURCE 700
#include "parse.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../../../common/check.h"
#include "../base/bounds.h"
#include "../base/files.h"
#include "../base/text.h"
#include "bindings.h"
#include "directive.h"
#include "expression.h"
#include "load.h"

enum { CPU_PARTICLES = 4096, INTEGRATED_PARTICLES = 32768 };

static void header_default_passes(Header *header)
{
    const uint32_t count = header->particle_count, width = header->size.width,
                   height = header->size.height;
    const Pass pixel = {"pixel", WHEN_DRAWING, .threads = {width, height, 1}};
    const Pass nbody[] = {
        {"seed", WHEN_SEEDING, .threads = {count, 1, 1}},
        {"integrate", WHEN_RUNNING, .threads = {count, 1, 1}},
        {"render", WHEN_DRAWING, .threads = {count, 1, 1}},
        {"tonemap", WHEN_DRAWING, .threads = {width, height, 1}},
    };
    header->pass_count = header->nbody ? LENGTH(nbody) : 1;
    for (uint32_t i = 0; i < header->pass_count; i++) {
        header->passes[i] = header->nbody ? nbody[i] : pixel;
        header->passes[i].rounds = 1;
        header->passes[i].first_listed = i;
        header->passes[i].axes = i + 1 == header->pass_count ? 2 : 1;
    }
}

static bool directive_maxzoom(const Directive *directive, Header *header)
{
    char *end;
    header->max_zoom = strtod(directive->words[1], &end);
    if (directive->count == 2 && !*end && header->max_zoom > 0 && header->max_zoom <= 1e30)
        return true;
    return REFUSE_AT(directive, "expected //!maxzoom Z, with Z above 0");
}

static bool directive_camera3d(const Directive *directive, Header *header)
{
    header->camera3d = true;
    return directive->count == 1 ||
           REFUSE_AT(directive, "//!%s takes no value", directive->words[0]);
}

// A slow device gets fewer particles, unless the user has chosen a count or loads the whole one.
static uint32_t particles_cap(const Directive *directive, uint32_t count, bool all_pairs)
{
    const VkPhysicalDeviceType type = directive->device->deviceType;
    uint32_t most = type == VK_PHYSICAL_DEVICE_TYPE_CPU ? CPU_PARTICLES : count;
    if (all_pairs && type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) most = INTEGRATED_PARTICLES;
    for (uint32_t b = 1; b <= 2; b++) {
        const char *const path = directive->options->loads[b];
        if (path && has_size(path, 32 * (VkDeviceSize)count)) return count;
    }
    return directive->options->particles || count < most ? count : most;
}

static bool directive_nbody(const Directive *directive, Header *header)
{
    const bool all_pairs = !strcmp(directive->words[2], "allpairs");
    uint32_t count;
    if (directive->count != 2u + all_pairs ||
        !whole_number(directive->words[1], UINT32_MAX, &count) || count == 0)
        return REFUSE_AT(
            directive,
            "expected //!nbody COUNT [allpairs], with COUNT in plain digits, from 1 to %u",
            UINT32_MAX);
    if (directive->options->particles) count = directive->options->particles;
    // The count is judged before it is capped, so that a mistake shows on every device.
    const Binding particles = {STORAGE_BUFFER, .size = 32 * (VkDeviceSize)count};
    Binding splats = picture_sized(header->size, VK_FORMAT_R32_UINT);
    splats.clear = splats.draw = true;
    if (!directive_bind(directive, 1, particles, header) ||
        !directive_bind(directive, 2, particles, header) ||
        !directive_bind(directive, 3, splats, header))
        return directive->options->particles && REFUSE("  (with --particles %u)", count);
    header->particle_count = particles_cap(directive, count, all_pairs);
    header->capped = header->particle_count < count;
    header->bindings[1].size = header->bindings[2].size = 32 * (VkDeviceSize)header->particle_count;
    header->bindings[1].swaps = true;
    header->bindings[1].partner = 2;
    header->nbody = header->camera3d = true;
    return true;
}

static bool directive_const(const Directive *directive, Header *header)
{
    const char *const name = directive->words[1];
    if (directive->count != 3 || !is_name(name))
        return REFUSE_AT(directive, "expected //!const NAME SIZE, with no spaces in SIZE");
    bool taken = !strcmp(name, "count") || !strcmp(name, "pixels");
    for (uint32_t i = 0; i < header->constant_count; i++)
        taken |= !strcmp(header->constants[i].name, name);
    if (taken) return REFUSE_AT(directive, "the name %s is already taken", name);
    if (header->constant_count == MAX_CONSTANTS)
        return REFUSE_AT(directive, "more than %d constants", MAX_CONSTANTS);
    const char *const given = define_find(directive->options, name);
    Constant *const constant = &header->constants[header->constant_count];
    if (!size_evaluate(directive, header, given ? given : directive->words[2], UINT32_MAX,
                       constant))
        return given && REFUSE("  (that size comes from -D %s=%s)", name, given);
    memcpy(constant->name, name, strlen(name));
    header->constant_count++;
    return true;
}

static bool directive_size(const Directive *directive, Header *header)
{
    if (directive->count != 3) return REFUSE_AT(directive, "expected //!size W H");
    if (header->size_line && header->size_line != directive->line)
        return REFUSE_AT(directive, "the picture's size is already given");
    const uint32_t most = (uint32_t)fmin(MAX_SIDE, directive->device->limits.maxImageDimension2D);
    Constant sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (!size_evaluate(directive, header, directive->words[1 + i], most, &sides[i]))
            return false;
        if (sides[i].value == 0 || sides[i].follows_picture)
            return REFUSE_AT(
                directive, "each side of //!size is at least 1, and cannot depend on the picture");
    }
    header->size_line = directive->line;
    header->fixed_size = true;
    if (directive->size_settled) return true;
    header->size = (VkExtent2D){(uint32_t)sides[0].value, (uint32_t)sides[1].value};
    if (header->bindings[0].kind == STORAGE_IMAGE)
        header->bindings[0] = picture_sized(header->size, VK_FORMAT_R8G8B8A8_UNORM);
    return true;
}

// A size in plain digits holds from the first line on, so nothing above it is judged at another.
static bool directive_size_early(const Directive *directive, Header *header)
{
    uint32_t side;
    return !whole_number(directive->words[1], UINT32_MAX, &side) ||
           !whole_number(directive->words[2], UINT32_MAX, &side) ||
           directive_size(directive, header);
}

static bool pass_read_threads(const Directive *directive, const Header *header, Pass *pass)
{
    const char *const threads = directive->words[2];
    pass->indirect = !strncmp(threads, "indirect=", 9);
    if (pass->indirect)
        return whole_number(threads + 9, MAX_BINDINGS - 1, &pass->records) ||
               REFUSE_AT(directive, "expected indirect=B, with B below %d", MAX_BINDINGS);
    const bool screen = !strcmp(threads, "screen");
    if (screen)
        memcpy(pass->threads, (uint32_t[]){header->size.width, header->size.height},
               2 * sizeof *pass->threads);
    const uint32_t axes =
        screen ? 2 : sizes_evaluate(directive, header, threads, 3, pass->threads, &(bool){false});
    pass->axes = axes;
    return axes > 0;
}

static bool directive_pass(const Directive *directive, Header *header)
{
    const char *const name = directive->words[1];
    Pass pass = {.when = WHEN_RUNNING, .threads = {1, 1, 1}, .line = directive->line};
    if (!strcmp(directive->words[3], "setup")) pass.when = WHEN_SETTING_UP;
    if (!strcmp(directive->words[3], "once")) pass.when = WHEN_SEEDING;
    if (!strcmp(directive->words[3], "loaded")) pass.when = WHEN_LOADED;
    if (!strcmp(directive->words[3], "draw")) pass.when = WHEN_DRAWING;
    const uint32_t next = pass.when == WHEN_RUNNING ? 3 : 4;
    const bool repeats = !strcmp(directive->words[next], "repeat");
    if (directive->count != next + (repeats ? 2 : 0) || !is_name(name))
        return REFUSE_AT(directive,
                         "expected //!pass NAME THREADS [setup|once|loaded|draw] [repeat SIZE]");
    if (header->pass_count == MAX_PASSES)
        return REFUSE_AT(directive, "more than %d passes", MAX_PASSES);
    // Rounds count on among the listings that run together: in a frame, or in one step of seeding.
    const uint32_t frame = WHEN_RUNNING | WHEN_DRAWING,
                   together = pass.when & frame ? frame : pass.when;
    pass.first_listed = header->pass_count;
    for (const Pass *other = header->passes; other < header->passes + header->pass_count; other++) {
        if (strcasecmp(other->name, name) != 0) continue;
        if (strcmp(other->name, name) != 0)
            return REFUSE_AT(directive,
                             "there is already a pass named %s; to run it again, spell it alike",
                             other->name);
        pass.first_listed = other->first_listed;
        if (other->when & together) pass.first_round += other->rounds;
    }

    Constant rounds = {.value = 1};
    if (!pass_read_threads(directive, header, &pass)) return false;
    if (repeats &&
        !size_evaluate(directive, header, directive->words[next + 1], MAX_ROUNDS, &rounds))
        return false;
    memcpy(pass.name, name, strlen(name));
    pass.rounds = (uint32_t)rounds.value;
    header->passes[header->pass_count++] = pass;
    return true;
}

// Each round of an indirect pass reads a 16-byte record, from a buffer that may be declared later.
static bool header_check_records(const Source *source, const Header *header)
{
    for (const Pass *pass = header->passes; pass < header->passes + header->pass_count; pass++) {
        const Binding *const records = &header->bindings[pass->records];
        const uint32_t bytes = 16 * (pass->first_round + pass->rounds);
        if (pass->indirect && (records->kind != STORAGE_BUFFER || records->size < bytes))
            return REFUSE_LINE(source, pass->line,
                               "indirect=%u needs a buffer there of at least %u bytes, 16 a round",
                               pass->records, bytes);
    }
    return true;
}

static bool directive_accumulate(const Directive *directive, Header *header)
{
    const Binding sum = picture_sized(header->size, VK_FORMAT_R32G32B32A32_SFLOAT);
    header->accumulate = true;
    return directive_camera3d(directive, header) && directive_bind(directive, 1, sum, header);
}

// Most directives are read in order. Some come before all those, or after, wherever they stand.
typedef enum { EARLY = -1, IN_ORDER, LATE } Phase;

static const struct {
    const char *name;
    bool (*apply)(const Directive *, Header *);
    Phase phase;
} DIRECTIVES[] = {
    {.name = "maxzoom", .apply = directive_maxzoom},
    {.name = "camera3d", .apply = directive_camera3d},
    {.name = "nbody", .apply = directive_nbody, .phase = EARLY},
    {.name = "size", .apply = directive_size_early, .phase = EARLY},
    {.name = "size", .apply = directive_size},
    {.name = "image", .apply = directive_image},
    {.name = "swap", .apply = directive_swap, .phase = LATE},
    {.name = "const", .apply = directive_const},
    {.name = "buffer", .apply = directive_buffer},
    {.name = "pass", .apply = directive_pass},
    {.name = "accumulate", .apply = directive_accumulate},
    {.name = "sampler", .apply = directive_sampler, .phase = LATE},
    {.name = "uniform", .apply = directive_uniform, .phase = LATE},
    {.name = "addresses", .apply = directive_addresses},
};

static bool directives_apply(Directive directive, Phase phase, Header *header)
{
    bool in_comment = false;
    for (const char *at = directive.source->text.bytes;
         directive_next(&at, &in_comment, &directive);) {
        for (uint32_t i = 0; i < LENGTH(DIRECTIVES); i++) {
            if (DIRECTIVES[i].phase != phase) continue;
            if (strcmp(DIRECTIVES[i].name, directive.words[0]) != 0) continue;
            if (directive.too_long)
                return REFUSE_AT(&directive, "//!%s is too long", directive.words[0]);
            if (!DIRECTIVES[i].apply(&directive, header)) return false;
        }
    }
    return true;
}

static void directives_warn(const Source *source)
{
    Directive directive = {.source = source};
    bool in_comment = false;
    for (const char *at = source->text.bytes; directive_next(&at, &in_comment, &directive);) {
        bool known = false;
        for (uint32_t i = 0; i < LENGTH(DIRECTIVES); i++)
            known |= !strcmp(DIRECTIVES[i].name, directive.words[0]);
        if (known) continue;
        source_blame(source, directive.line);
        SAY("warning: unknown directive //!%s is ignored", directive.words[0]);
    }
}

bool source_check(const Source *source)
{
    if (source->error.size) return REFUSE("%s", source->error.bytes);
    directives_warn(source);
    return true;
}

static bool header_read(Directive context, VkExtent2D size, Header *header)
{
    *header = header_blank(size);
    header->particle_count = context.options->particles;
    for (Phase phase = EARLY; phase <= LATE; phase++)
        if (!directives_apply(context, phase, header)) return false;
    if (header->pass_count == 0) header_default_passes(header);
    // A file has one size, so a picture that one depends on must keep its own.
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        if (context.options->loads[b] || context.options->dumps[b])
            header->fixed_size |= header->bindings[b].follows_picture;
    return header_check_records(context.source, header);
}

bool header_parse(const Source *source, const Options *options,
                  const VkPhysicalDeviceProperties *device, VkExtent2D size, Header *header)
{
    Directive context = {source, options, device, .size_settled = options->size_given};
    const VkExtent2D window = size;
    if (!options->size_given) ppm_find_size(options, NULL, &size);
    if (!header_read(context, size, header)) return false;
    if (!header->fixed_size) return same_size(size, window) || header_read(context, window, header);
    // The picture may have followed the window until this shader came. If its size turns out to be
    // another, everything is worked out again.
    const bool chooses = header->size_line && !options->size_given;
    VkExtent2D own = chooses ? header->size : options->size;
    if (!options->size_given) ppm_find_size(options, header, &own);
    context.size_settled = true;
    return (same_size(size, own) && same_size(header->size, own)) ||
           header_read(context, own, header);
}
