// inside_spirv SEED CASES: a property test of spirv_specialize, spirv_check and spirv_local_size.
// Each case draws a shader whose needs lie near the device's limits, works those needs out from the
// std430 rules, and has shaderc compile it. The reader must give the same verdict and the same
// figure. Then it reads damaged copies of the module, on which it may say anything but not crash.
#include "inside.h"

typedef struct {
    char name[16];
    uint32_t bytes, align;
} Type;

typedef struct {
    uint64_t random;
    Text glsl;
    uint32_t struct_count, local_size[3];
    Options options; // its --constant
    char cause[96];  // what the refusal must say, or nothing if the shader fits
} Case;

static uint32_t draw_below(Case *c, uint32_t bound)
{
    return random_below(&c->random, bound);
}

static uint32_t aligned(uint32_t offset, uint32_t align)
{
    return offset + (align - offset % align) % align;
}

static Type type_draw(Case *c, uint32_t depth);

// Declares a member or a variable, perhaps an array, after those that `whole` has so far.
static void member_draw(Case *c, uint32_t depth, const char *prefix, Text *text, Type *whole)
{
    const Type type = type_draw(c, depth);
    uint32_t bytes = type.bytes;
    text_add(text, "%s%s m%u", prefix, type.name, whole->bytes);
    for (uint32_t axes = draw_below(c, 5); axes > 2; axes--) {
        const uint32_t length = 1 + draw_below(c, 3);
        text_add(text, "[%u]", length);
        bytes = aligned(bytes, type.align) * length;
    }
    text_add(text, "; ");
    whole->bytes = aligned(whole->bytes, type.align) + bytes;
    if (type.align > whole->align) whole->align = type.align;
}

static Type type_draw(Case *c, uint32_t depth)
{
    static const Type plain[] = {
        {"float", 4, 4},  {"uint", 4, 4},  {"bool", 4, 4},   {"vec2", 8, 8},    {"ivec3", 12, 16},
        {"vec4", 16, 16}, {"mat2", 16, 8}, {"mat3", 48, 16}, {"mat3x2", 24, 8}, {"mat2x3", 32, 16},
    };
    if (depth == 0 || draw_below(c, 4)) return RANDOM_OF(&c->random, plain);
    Type whole = {.align = 4};
    Text members = {0};
    for (uint32_t count = 1 + draw_below(c, 3); count > 0; count--)
        member_draw(c, depth - 1, "", &members, &whole);
    snprintf(whole.name, sizeof whole.name, "S%u", c->struct_count++);
    text_add(&c->glsl, "struct %s { %s};\n", whole.name, members.bytes);
    free(members.bytes);
    whole.bytes = aligned(whole.bytes, whole.align);
    return whole;
}

// Ends in floats that bring the total to the limit, or a word to either side of it.
static uint32_t members_draw(Case *c, const char *prefix, uint32_t limit, Text *text)
{
    Type whole = {.align = 4};
    for (uint32_t count = 1 + draw_below(c, 3); count > 0; count--)
        member_draw(c, 2, prefix, text, &whole);
    const uint32_t goal = limit - 4 + 4 * draw_below(c, 3);
    const uint32_t floats = whole.bytes < goal ? (goal - whole.bytes) / 4 : 1;
    text_add(text, "%sfloat rest[%u]; ", prefix, floats);
    return whole.bytes + 4 * floats;
}

static void push_draw(Case *c)
{
    Text members = {0};
    const uint32_t bytes = members_draw(c, "", 128, &members);
    text_add(&c->glsl, "layout(push_constant) uniform Push { %s};\n", members.bytes);
    free(members.bytes);
    if (bytes > 128) snprintf(c->cause, sizeof c->cause, "push block takes %u bytes", bytes);
}

static void shared_draw(Case *c)
{
    Text members = {0};
    const uint32_t bytes = members_draw(c, "shared ", SHARED_LIMIT, &members);
    text_add(&c->glsl, "%s\n", members.bytes);
    free(members.bytes);
    if (bytes > SHARED_LIMIT) snprintf(c->cause, sizeof c->cause, " %u bytes of shared", bytes);
}

static void constant_give(Case *c, uint32_t id, uint32_t value)
{
    c->options.constants.ids[c->options.constants.count] = id;
    c->options.constants.bits[c->options.constants.count++] = value;
}

// Spells a length of 1 or more in terms of the constant N, and returns its value.
static uint32_t length_draw(Case *c, uint32_t depth, uint32_t n)
{
    static const char *const operators[] = {"+", "*", "/", "<<", "-", ">>", "%", "&", "|", "^"};
    if (depth == 0) {
        text_add(&c->glsl, "N");
        return n;
    }
    text_add(&c->glsl, "(");
    const uint32_t left = length_draw(c, depth - 1, n), right = draw_below(c, left < 5 ? left : 5);
    const uint32_t values[] = {left + right, left * right,  right ? left / right : 0, left << right,
                               left - right, left >> right, right ? left % right : 0, left & right,
                               left | right, left ^ right};
    uint32_t which = draw_below(c, LENGTH(operators));
    if (values[which] == 0) which = 0;
    text_add(&c->glsl, " %s %uu)", operators[which], right);
    return values[which];
}

static void specialized_draw(Case *c)
{
    const uint32_t n = 1 + draw_below(c, 200);
    constant_give(c, 9, n);
    text_add(&c->glsl, "layout(constant_id = 9) const uint N = 200;\nshared uint a[");
    const uint32_t length = length_draw(c, draw_below(c, 4), n), limit = SHARED_LIMIT / 4;
    const uint32_t rest = length + 1 < limit ? limit - length + draw_below(c, 2) : 1;
    text_add(&c->glsl, "], rest[%u];\n", rest);
    if (length + rest > limit)
        snprintf(c->cause, sizeof c->cause, " %u bytes of shared", 4 * (length + rest));
}

static void workgroup_draw(Case *c)
{
    uint32_t *const size = c->local_size;
    for (uint32_t axis = 0; axis < 3; axis++) {
        size[axis] = 1 + draw_below(c, 1U << draw_below(c, axis < 2 ? 8 : 4));
        const bool given = draw_below(c, 3) == 0;
        if (given) constant_give(c, axis, size[axis]);
        text_add(&c->glsl, "layout(local_size_%c = %u) in;\n", "xyz"[axis], size[axis] + given);
        if (given || draw_below(c, 4) == 0)
            text_add(&c->glsl, "layout(local_size_%c_id = %u) in;\n", "xyz"[axis], axis);
    }
    if (size[0] * size[1] * size[2] > GROUP_LIMIT)
        snprintf(c->cause, sizeof c->cause, "workgroup of %ux%ux%u", size[0], size[1], size[2]);
}

// The first bindings are provided, and KINDS[b] is what fits binding b.
enum { PROVIDED_COUNT = 9 };
static const Binding PROVIDED[MAX_BINDINGS] = {
    {STORAGE_IMAGE, .size = 4, .format = VK_FORMAT_R8G8B8A8_UNORM},
    {STORAGE_IMAGE, .size = 16, .format = VK_FORMAT_R32G32B32A32_SFLOAT},
    {STORAGE_IMAGE, .size = 4, .format = VK_FORMAT_R32_UINT},
    {STORAGE_BUFFER, .size = 64},
    {UNIFORM_BUFFER, .source = 3},
    {SAMPLED_IMAGE, .source = 1},
    {SAMPLED_IMAGE, .source = 2},
    {STORAGE_IMAGE, .size = 8, .format = VK_FORMAT_R16G16B16A16_SFLOAT},
    {STORAGE_IMAGE, .size = 4, .format = VK_FORMAT_R32_SFLOAT},
};
static const char *const KINDS[] = {
    "layout(rgba8) uniform image2D it",
    "layout(rgba32f) uniform image2D it",
    "layout(r32ui) uniform uimage2D it",
    "buffer Block { uint words[]; } it",
    "uniform Block { uint word; } it",
    "uniform sampler2D it",
    "uniform usampler2D it",
    "layout(rgba16f) uniform image2D it",
    "layout(r32f) uniform image2D it",
    "uniform isampler2D it",
    "uniform sampler2D it[2]",
    "layout(rgba8) uniform image3D it",
    "layout(r32i) uniform iimage2D it",
    "layout(rgba8) uniform image2D it[2]",
    "buffer Block { uint words[]; } it[2]",
};

static void binding_draw(Case *c)
{
    const uint32_t set = draw_below(c, 8) ? 0 : 1 + draw_below(c, 7);
    const uint32_t binding = draw_below(c, draw_below(c, 4) ? PROVIDED_COUNT : 70);
    const uint32_t kind =
        draw_below(c, 2) ? binding % PROVIDED_COUNT : draw_below(c, LENGTH(KINDS));
    text_add(&c->glsl, "layout(set = %u, binding = %u) %s;\n", set, binding, KINDS[kind]);
    if (set > 0) snprintf(c->cause, sizeof c->cause, "'it' is in set %u", set);
    else if (binding >= PROVIDED_COUNT)
        snprintf(c->cause, sizeof c->cause, "'it' uses binding %u,", binding);
    else if (kind != binding) snprintf(c->cause, sizeof c->cause, "kind: binding %u is", binding);
}

// Each copy is an allocation of its exact size, so a sanitizer sees any read past the end.
static void damage(Case *c, const Profile *gpu, const Spirv *spirv)
{
    static const uint32_t extremes[] = {0, 1, 0xFFFF, 0x10000, 0xFFFF0000, UINT32_MAX};
    static const Source named = {.names.bytes = "copy"};
    for (int copies = 0; copies < 50; copies++) {
        const uint32_t whole = (uint32_t)spirv->count;
        const uint32_t count = draw_below(c, 2) ? whole : 1 + draw_below(c, whole);
        const Spirv copy = {MEMORY_CHECK(malloc(4 * (size_t)count)), count};
        memcpy(copy.words, spirv->words, 4 * (size_t)count);
        for (uint32_t hits = draw_below(c, 6); hits > 0; hits--) {
            uint32_t *const word = &copy.words[draw_below(c, count)];
            if (draw_below(c, 2)) *word = RANDOM_OF(&c->random, extremes);
            else *word ^= 1U << draw_below(c, 20);
        }
        uint32_t size[3];
        spirv_local_size(&copy, size);
        spirv_check(gpu, PROVIDED, &named, &copy);
        free(copy.words);
    }
    messages_take();
}

static bool case_check(const Compiler *compiler, uint64_t seed, uint64_t *accepted)
{
    static void (*const subjects[])(Case *) = {push_draw, shared_draw, workgroup_draw, binding_draw,
                                               specialized_draw};
    Case c = {.random = seed, .local_size = {1, 1, 1}};
    text_add(&c.glsl, "#version 460\n");
    subjects[seed % LENGTH(subjects)](&c);
    text_add(&c.glsl, "void main() {}\n");

    Text warnings = {0};
    const Source source = {
        .text = c.glsl, .names.bytes = "case", .warnings = &warnings, .span_count = 1};
    const Header header = {.bindings[0].kind = STORAGE_IMAGE, .passes[0].axes = 3};
    Spirv spirv = {0};
    const bool compiled = shader_compile(compiler, &(Options){0}, &source, &header, 0, &spirv);
    if (compiled) messages_take(); // hints, since the push block is not the host's
    Spirv filled = {0};
    uint64_t found = 0;
    const bool fits = compiled && spirv_specialize(&c.options, &spirv, &filled, &found) &&
                      spirv_check(compiler->profile, PROVIDED, &source, &filled);
    const char *const said = messages_take();
    uint32_t size[3] = {0};
    if (compiled) spirv_local_size(&filled, size);
    const bool ok = compiled && found + 1 == UINT64_C(1) << c.options.constants.count &&
                    fits == !*c.cause && fits == !*said && strstr(said, c.cause) &&
                    memcmp(size, c.local_size, sizeof size) == 0;
    if (ok) damage(&c, compiler->profile, &spirv);
    else
        printf("seed %" PRIu64 ": expected '%s', read %ux%ux%u and '%s' from\n%s", seed, c.cause,
               size[0], size[1], size[2], said, c.glsl.bytes);
    *accepted += fits;
    free(spirv.words);
    free(filled.words);
    free(c.glsl.bytes);
    free(warnings.bytes);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 3) FAIL(EXIT_BAD_INPUT, "usage: inside_spirv SEED CASES");
    const uint64_t first = strtoull(argv[1], NULL, 10), cases = strtoull(argv[2], NULL, 10);
    const Profile gpu = paper_gpu();
    const Compiler compiler = compiler_create(&gpu);
    messages_capture();
    uint64_t done = 0, accepted = 0;
    while (done < cases && case_check(&compiler, first + done, &accepted)) done++;
    compiler_destroy(&compiler);
    printf("%" PRIu64 " modules agree, of which %" PRIu64 " fit\n", done, accepted);
    return done == cases ? EXIT_SUCCESS : EXIT_RUN_FAILED;
}
