// inside_header SEED CASES: a property test of source_read and header_parse.
// Each case draws a header as values, spells it out over nested files in the forms that people
// save, and expects the parser to find those values again. The model never reads text. Half of the
// cases get one mistake, which must be blamed on its own file and line.
#include "inside.h"

enum { DEPTH = 3, WIDTH = 7, HEIGHT = 5 };

typedef struct {
    char path[32];
    Text text;
    uint32_t lines;
    const char *line_end;
} File;

typedef struct {
    uint64_t random;
    File files[DEPTH]; // the chain being written
    uint32_t depth, file_count;
    Options options;
    char overrides[MAX_DEFINES][MAX_NAME_BYTES + 24];
    uint32_t override_count;
    Header expected;
    bool count_known, nbody_due;
    char blame[64]; // "file:line: " of the mistake, if there is one
} Case;

static uint32_t draw_below(Case *c, uint32_t bound)
{
    return random_below(&c->random, bound);
}

// ---- Spelling -----------------------------------------------------------------------------------

static void file_open(Case *c, File *file)
{
    *file = (File){.line_end = draw_below(c, 3) ? "\n" : "\r\n"};
    snprintf(file->path, sizeof file->path, "pièce %u.glsl", c->file_count++);
    text_add(&file->text, "%s", draw_below(c, 4) ? "" : "\xEF\xBB\xBF");
}

static void file_close(Case *c, File *file)
{
    if (file->lines && draw_below(c, 3) == 0) file->text.size -= strlen(file->line_end);
    file_put(file->path, file->text.bytes, file->text.size);
    free(file->text.bytes);
}

static void line_put(Case *c, const char *line)
{
    File *const file = &c->files[c->depth];
    text_add(&file->text, "%s%s", line, file->line_end);
    file->lines++;
}

// Writes a directive, given with single spaces, with any blanks and perhaps a comment.
static void directive_put(Case *c, const char *words)
{
    static const char *const before[] = {"", "", " ", "\t", "  \t "};
    static const char *const between[] = {" ", " ", "\t", "   ", " \t"};
    static const char *const after[] = {"", "", " ", "\t", " // déjà /* vu", " /* 5 */"};
    Text line = {0};
    text_add(&line, "%s//!", RANDOM_OF(&c->random, before));
    for (; *words; words++) {
        if (*words == ' ') text_add(&line, "%s", RANDOM_OF(&c->random, between));
        else text_add(&line, "%c", *words);
    }
    text_add(&line, "%s", RANDOM_OF(&c->random, after));
    line_put(c, line.bytes);
    free(line.bytes);
}

// Lines that mean nothing to the host, but would if it misread them.
static void noise_put(Case *c)
{
    static const char *const single[] = {
        "",
        "// see //!nbody 0",
        "uint x; //!pass",
        "//! nbody 0",
        "//!nbodyish",
        "//!camera3dish",
        "/* //!buffer 1 */",
        "// /* not opened",
        "#if 0",
        "#endif",
        "/**/ /***/ a = b/c;",
        "// #include \"absent\"",
    };
    static const char *const opening[] = {"/*", "x; /*/", "/* a */ /* b", "/** // c"};
    static const char *const inside[] = {"//!nbody 0", "#include \"absent\"", "* /", "/* again"};
    static const char *const closing[] = {"*/", "// d */", "**/ //!pass", "*/ // /*"};
    if (draw_below(c, 4)) {
        line_put(c, RANDOM_OF(&c->random, single));
        return;
    }
    line_put(c, RANDOM_OF(&c->random, opening));
    line_put(c, RANDOM_OF(&c->random, inside));
    line_put(c, RANDOM_OF(&c->random, closing));
}

static void include_begin(Case *c)
{
    static const char *const forms[] = {"#include ", " # include\t", "#include"};
    File *const file = &c->files[c->depth + 1];
    file_open(c, file);
    char line[96];
    snprintf(line, sizeof line, "%s\"%s\"%s", RANDOM_OF(&c->random, forms), file->path,
             draw_below(c, 2) ? "" : " // why");
    line_put(c, line);
    c->depth++;
}

// ---- The model ----------------------------------------------------------------------------------

static uint64_t operand_draw(Case *c, Text *text, bool *follows_picture)
{
    const uint32_t kind = draw_below(c, 6);
    if (kind == 0) {
        text_add(text, "pixels");
        *follows_picture = true;
        return WIDTH * HEIGHT;
    }
    if (kind == 1 && c->count_known) {
        text_add(text, "count");
        return c->expected.particle_count;
    }
    if (kind == 2 && c->expected.constant_count) {
        const Constant *const earlier =
            &c->expected.constants[draw_below(c, c->expected.constant_count)];
        text_add(text, "%s", earlier->name);
        *follows_picture |= earlier->follows_picture;
        return earlier->value;
    }
    const uint32_t number = 1 + draw_below(c, 40);
    text_add(text, "%s%u", draw_below(c, 8) ? "" : "0", number); // a leading zero is not octal
    return number;
}

// Draws SIZEs until one is within the limit. Operands stay below 2^16, so three cannot overflow.
static Constant size_draw(Case *c, uint64_t limit, char spelling[200])
{
    for (;;) {
        Text text = {0};
        Constant size = {0};
        for (uint32_t terms = 1 + draw_below(c, 3); terms > 0; terms--) {
            uint64_t term = operand_draw(c, &text, &size.follows_picture);
            for (uint32_t factors = draw_below(c, 3); factors > 0; factors--) {
                const bool divide = draw_below(c, 2);
                text_add(&text, "%c", divide ? '/' : '*');
                const uint64_t operand = operand_draw(c, &text, &size.follows_picture);
                term = divide ? term / operand + (term % operand > 0) : term * operand;
            }
            size.value += term;
            if (terms > 1) text_add(&text, "+");
        }
        snprintf(spelling, 200, "%s", text.bytes);
        free(text.bytes);
        if (size.value <= limit) return size;
    }
}

static void const_draw(Case *c)
{
    char size[200], line[300];
    Constant constant = size_draw(c, 65535, size);
    snprintf(constant.name, sizeof constant.name, "N%u", c->expected.constant_count);
    if (draw_below(c, 4) == 0) {
        constant.value = 1 + draw_below(c, 1000);
        constant.follows_picture = false;
        char *const define = c->overrides[c->override_count];
        snprintf(define, sizeof *c->overrides, "%s=%" PRIu64, constant.name, constant.value);
        c->options.defines[c->override_count++] = define;
    }
    c->expected.constants[c->expected.constant_count++] = constant;
    snprintf(line, sizeof line, "const %s %s", constant.name, size);
    directive_put(c, line);
}

static void buffer_draw(Case *c)
{
    static const char *const flags[] = {"", " clear", " clear draw"};
    const uint32_t slot = draw_below(c, MAX_BINDINGS), flag = draw_below(c, 3);
    Binding *const binding = &c->expected.bindings[slot];
    if (binding->size && !(slot == 0 && binding->format)) return;
    char spelling[200], line[300];
    const Constant size = size_draw(c, BUFFER_LIMIT, spelling);
    *binding = (Binding){.kind = STORAGE_BUFFER,
                         .size = size.value,
                         .clear = flag > 0,
                         .draw = flag > 1,
                         .follows_picture = size.follows_picture};
    snprintf(line, sizeof line, "buffer %u %s%s", slot, spelling, flags[flag]);
    directive_put(c, line);
}

static void pass_draw(Case *c)
{
    static const char *const words[] = {"", " setup", " once", " draw"};
    static const When whens[] = {WHEN_RUNNING, WHEN_SETTING_UP, WHEN_SEEDING, WHEN_DRAWING};
    const uint32_t when = draw_below(c, 4), slot = draw_below(c, MAX_BINDINGS);
    Pass pass = {.when = whens[when], .threads = {WIDTH, HEIGHT, 1}, .rounds = 1};
    snprintf(pass.name, sizeof pass.name, "Pass_%u", c->expected.pass_count);
    char threads[200] = "screen", rounds[200] = "", line[600];
    if (draw_below(c, 2)) pass.rounds = (uint32_t)size_draw(c, 65536, rounds).value;
    const Binding *const records = &c->expected.bindings[slot];
    if (records->size && !records->format && records->size / 16 >= pass.rounds) {
        pass.indirect = true;
        pass.records = slot;
        snprintf(threads, sizeof threads, "indirect=%u", slot);
    } else if (draw_below(c, 3)) {
        pass.threads[0] = (uint32_t)size_draw(c, UINT32_MAX, threads).value;
        pass.threads[1] = 1;
    }
    c->expected.passes[c->expected.pass_count++] = pass;
    snprintf(line, sizeof line, "pass %s %s%s%s%s", pass.name, threads, words[when],
             *rounds ? " repeat " : "", rounds);
    directive_put(c, line);
}

static void nbody_put(Case *c)
{
    char line[32];
    snprintf(line, sizeof line, "nbody %u", c->options.particles ? 9 : c->expected.particle_count);
    directive_put(c, line);
    c->nbody_due = false;
}

static void mistake_put(Case *c)
{
    static const char *const mistakes[] = {
        "nbody",           "nbody 1e5",        "nbody 0",
        "maxzoom -1",      "camera3d 1",       "accumulate 1",
        "const A",         "const A 1 + 1",    "const A B",
        "const A 1/0",     "const count 1",    "const A 65536*65536",
        "buffer 32 4",     "buffer 9 0",       "buffer 9 4 draw",
        "buffer 9 4-5",    "pass p",           "pass p 1 repeat",
        "pass p 1 always", "pass p indirect=", "pass p 99999999999*99999999999",
    };
    directive_put(c, RANDOM_OF(&c->random, mistakes));
    const File *const file = &c->files[c->depth];
    snprintf(c->blame, sizeof c->blame, "%s:%u: ", file->path, file->lines);
}

// The mode is chosen first, since `count` may be used above the //!nbody that gives it.
static void mode_draw(Case *c)
{
    Header *const header = &c->expected;
    header->bindings[0] = (Binding){STORAGE_IMAGE, 4 * WIDTH * HEIGHT, VK_FORMAT_R8G8B8A8_UNORM,
                                    .follows_picture = true};
    if (draw_below(c, 4) == 0)
        header->particle_count = c->options.particles = 1 + draw_below(c, 9999);
    const uint32_t mode = draw_below(c, 4);
    header->camera3d = mode > 0;
    if (mode == 1) directive_put(c, "camera3d");
    if (mode == 2) {
        directive_put(c, "accumulate");
        header->accumulate = true;
        header->bindings[1] = (Binding){STORAGE_IMAGE, 16 * WIDTH * HEIGHT,
                                        VK_FORMAT_R32G32B32A32_SFLOAT, .follows_picture = true};
    }
    if (mode == 3) {
        if (!header->particle_count) header->particle_count = 1 + draw_below(c, 9999);
        header->nbody = c->nbody_due = true;
        header->bindings[1] =
            (Binding){STORAGE_BUFFER, .size = 32 * (uint64_t)header->particle_count};
        header->bindings[2] = header->bindings[1];
        header->bindings[1].swaps = true;
        header->bindings[1].partner = 2;
        header->bindings[3] =
            (Binding){STORAGE_IMAGE,           4 * WIDTH * HEIGHT, VK_FORMAT_R32_UINT,
                      .follows_picture = true, .clear = true,      .draw = true};
    }
    c->count_known = header->particle_count > 0;
    if (draw_below(c, 2)) {
        directive_put(c, "maxzoom 2.5e6");
        header->max_zoom = 2500000;
    }
}

static void default_passes_expect(Header *header)
{
    const Pass pixel[] = {{"pixel", WHEN_DRAWING, {WIDTH, HEIGHT, 1}, .rounds = 1}};
    const Pass nbody[] = {{"seed", WHEN_SEEDING, {header->particle_count, 1, 1}, .rounds = 1},
                          {"integrate", WHEN_RUNNING, {header->particle_count, 1, 1}, .rounds = 1},
                          {"render", WHEN_DRAWING, {header->particle_count, 1, 1}, .rounds = 1},
                          {"tonemap", WHEN_DRAWING, {WIDTH, HEIGHT, 1}, .rounds = 1}};
    header->pass_count = header->nbody ? LENGTH(nbody) : LENGTH(pixel);
    memcpy(header->passes, header->nbody ? nbody : pixel, header->pass_count * sizeof(Pass));
}

static void case_draw(Case *c, bool mistaken)
{
    file_open(c, c->files);
    line_put(c, "#version 460");
    mode_draw(c);
    const uint32_t steps = 1 + draw_below(c, 40), mistake_at = draw_below(c, steps);
    for (uint32_t step = 0; step < steps; step++) {
        const uint32_t kind = draw_below(c, 8);
        if (mistaken && step == mistake_at) mistake_put(c);
        else if (kind == 0) const_draw(c);
        else if (kind == 1) buffer_draw(c);
        else if (kind == 2) pass_draw(c);
        else if (kind == 3 && c->nbody_due) nbody_put(c);
        else if (kind == 4 && c->depth + 1 < DEPTH) include_begin(c);
        else if (kind == 5 && c->depth > 0) file_close(c, &c->files[c->depth--]);
        else noise_put(c);
    }
    if (c->nbody_due) nbody_put(c);
    for (uint32_t depth = 0; depth <= c->depth; depth++) file_close(c, &c->files[depth]);
    if (c->expected.pass_count == 0) default_passes_expect(&c->expected);
}

// ---- Comparing ----------------------------------------------------------------------------------

#define SAME(field) \
    if (found->field != expected->field) return #field

// Names the first field that differs, or returns NULL.
static const char *header_difference(const Header *found, const Header *expected)
{
    SAME(particle_count);
    SAME(camera3d);
    SAME(nbody);
    SAME(accumulate);
    SAME(max_zoom);
    SAME(constant_count);
    SAME(pass_count);
    for (uint32_t i = 0; i < expected->constant_count; i++) {
        if (strcmp(found->constants[i].name, expected->constants[i].name) != 0) return "a name";
        SAME(constants[i].value);
    }
    for (uint32_t i = 0; i < MAX_BINDINGS; i++) {
        SAME(bindings[i].kind);
        SAME(bindings[i].swaps);
        SAME(bindings[i].partner);
        SAME(bindings[i].size);
        SAME(bindings[i].format);
        SAME(bindings[i].clear);
        SAME(bindings[i].draw);
        SAME(bindings[i].follows_picture);
    }
    for (uint32_t i = 0; i < expected->pass_count; i++) {
        if (strcmp(found->passes[i].name, expected->passes[i].name) != 0) return "a name";
        SAME(passes[i].records);
        SAME(passes[i].when);
        SAME(passes[i].rounds);
        SAME(passes[i].indirect);
        for (int axis = 0; axis < 3 && !expected->passes[i].indirect; axis++)
            SAME(passes[i].threads[axis]);
    }
    return NULL;
}

static bool case_check(uint64_t seed)
{
    Case c = {.random = seed};
    case_draw(&c, seed % 2);
    const Gpu gpu = paper_gpu();
    Source *const source = source_read("", c.files[0].path);
    Header found;
    const bool ok = !source->error.size && header_parse(source, &c.options, &gpu.about,
                                                        (VkExtent2D){WIDTH, HEIGHT}, &found);
    const char *const said = source->error.size ? source->error.bytes : messages_take();
    const char *wrong = NULL;
    if (*c.blame && (ok || strncmp(said, c.blame, strlen(c.blame)) != 0)) wrong = c.blame;
    if (!*c.blame) wrong = ok && !*said ? header_difference(&found, &c.expected) : "no message";
    if (wrong)
        printf("seed %" PRIu64 ": the model disagrees (%s)\n%s\n%s", seed, wrong, said,
               source->text.bytes);
    source_free(source);
    return !wrong;
}

int main(int argc, char **argv)
{
    if (argc != 3) FAIL(EXIT_BAD_INPUT, "usage: inside_header SEED CASES");
    const uint64_t first = strtoull(argv[1], NULL, 10), cases = strtoull(argv[2], NULL, 10);
    messages_capture();
    for (uint64_t i = 0; i < cases; i++)
        if (!case_check(first + i)) return EXIT_RUN_FAILED;
    printf("%" PRIu64 " headers agree\n", cases);
    return EXIT_SUCCESS;
}
