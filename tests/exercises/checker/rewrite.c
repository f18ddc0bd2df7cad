// Turns `tile[i]` into `tile[checker_touch(SITE, length, i)]`, and the like for loops and barriers.
// So an answer is plain GLSL, and yet nothing in it can reach memory or loop unwatched: what this
// file cannot follow, it refuses.
#include "rewrite.h"

static uint32_t site_add(Answer *answer, int token, Site site)
{
    if (answer->site_count == MAX_SITES) {
        refuse(answer, token, "the answer is too long to watch");
        return 0;
    }
    site.line = answer->tokens.at[token].line;
    answer->sites[answer->site_count] = site;
    return answer->site_count++;
}

// ---- What an access does
// -------------------------------------------------------------------------

// The action of parameter `place` of the answer's own function of this name.
static Action parameter_action(const Tokens *t, const char *function, int place)
{
    for (int i = 2; i < t->end; i++) {
        if (!is(t, i, function) || !is(t, i + 1, "(") || !t->at[i - 1].name) continue;
        if (among(t, i - 1, " return else do ")) continue;
        const int close = closing(t, i + 1);
        for (int k = i + 2, at = 0; k < close; k++) {
            at += is(t, k, ",");
            if (at == place && among(t, k, " out inout ")) return is(t, k, "out") ? WRITE : UPDATE;
        }
    }
    return READ;
}

static Action argument_action(const Tokens *t, int first)
{
    int open = first - 1, place = 0;
    for (int depth = 0; open > 1; open--) {
        depth += among(t, open, " ) ] } ") - among(t, open, " ( [ { ");
        if (depth < 0) break;
        place += depth == 0 && is(t, open, ",");
    }
    const char *const function = t->at[open - 1].text;
    if (!t->at[open - 1].name || among(t, open - 1, " if while switch return ")) return READ;
    if (strncmp(function, "atomic", 6) == 0 && place == 0) return ATOMIC;
    return parameter_action(t, function, place);
}

// The access is the tokens from `first` up to `after`. What stands around it says what it does.
static Action action_of(const Tokens *t, int first, int after)
{
    while (among(t, after, " . [ ")) after = is(t, after, ".") ? after + 2 : closing(t, after) + 1;
    while (first > 2 && is(t, first - 1, "(") && is(t, after, ")") && !t->at[first - 2].name) {
        first--;
        after++;
    }
    if (is(t, after, "=")) return WRITE;
    if (among(t, after, " += -= *= /= %= &= |= ^= <<= >>= ++ -- ")) return UPDATE;
    if (among(t, first - 1, " ++ -- ")) return UPDATE;
    const bool argument = among(t, first - 1, " ( , ") && among(t, after, " , ) ");
    return argument ? argument_action(t, first) : READ;
}

static uint32_t components_of(const Tokens *t, int after)
{
    static const char LETTERS[] = "xyzwrgbastpq";
    const char *const swizzle = t->at[after + 1].text;
    if (!is(t, after, ".") || swizzle[strspn(swizzle, LETTERS)]) return 15;
    uint32_t bits = 0;
    for (const char *c = swizzle; *c; c++) bits |= 1u << (strchr(LETTERS, *c) - LETTERS) % 4;
    return bits;
}

// ---- Accesses
// ------------------------------------------------------------------------------------

static void watch_image(Answer *answer, int i, const Array *image)
{
    const Tokens *const t = &answer->tokens;
    if (is(t, i - 2, "imageSize")) return;
    if (!among(t, i - 2, " imageLoad imageStore ") || !is(t, i + 1, ",")) {
        refuse(answer, i, "use the image only in imageLoad, imageStore and imageSize");
        return;
    }
    const bool store = is(t, i - 2, "imageStore");
    const uint32_t site = site_add(answer, i, (Site){store ? WRITE : READ, 0, 0, image, 15});
    surround(t, i + 1, "", format(" checker_texel(%uu, imageSize(%s), ", site, image->name));
    surround(t, find(t, i + 2, store ? "," : ")"), ")", "");
}

static void watch_array(Answer *answer, int i, const Array *array)
{
    static const char *const LATER_INDICES[] = {"", "", "[checker_at.y]",
                                                "[checker_at.y][checker_at.z]"};
    const Tokens *const t = &answer->tokens;
    int opens[3], after = i + 1;
    uint32_t given = 0;
    for (; given < array->dimensions && is(t, after, "["); after = closing(t, after) + 1)
        opens[given++] = after;
    if (is(t, after, ".") && is(t, after + 1, "length") && array->dimensions) return;
    const bool own = array->space == PRIVATE;
    // The compiler checks a literal index itself, and may need it to stay a constant.
    const bool literal = after == i + 4 && !t->at[i + 2].name;
    if (own && (given < array->dimensions || literal)) return;
    if (given < array->dimensions) {
        refuse(answer, i, format("give `%s` all its indices, to use one element", array->name));
        return;
    }
    const Action action = action_of(t, array->block ? i - 2 : i, after);
    const uint32_t site = site_add(answer, i, (Site){action, 0, 0, array, components_of(t, after)});
    const char *const name =
        array->block ? format("%s.%s", array->block, array->name) : array->name;
    const char *const call =
        format("[checker_%s(%uu, uvec3(%s.length(), %s, %s), ", own ? "bound" : "touch", site, name,
               given > 1 ? format("%s[0].length()", name) : "1",
               given > 2 ? format("%s[0][0].length()", name) : "1");
    if (given == 0) surround(t, i, "", format("%s0u, 0u, 0u)]", call));
    for (uint32_t d = 0; d < given; d++) {
        const char *const rest = given == 1 ? ", 0u, 0u" : given == 2 ? ", 0u" : "";
        replace(t, opens[d], d == 0 ? format("%s(", call) : ", (");
        replace(t, closing(t, opens[d]),
                d + 1 < given ? ")" : format(")%s)]%s", rest, LATER_INDICES[given]));
    }
}

static void watch_name(Answer *answer, int i)
{
    const Tokens *const t = &answer->tokens;
    for (uint32_t a = 0; a < answer->array_count; a++) {
        const Array *const array = &answer->arrays[a];
        if (!is(t, i, array->name) || is(t, i - 1, ".") != (array->block != NULL)) continue;
        if (array->block && !is(t, i - 2, array->block)) continue;
        const bool declares = t->at[i - 1].name && !t->at[i - 1].directive &&
                              !among(t, i - 1, " return else do case ");
        const bool recorded = array->space != PRIVATE;
        if (recorded && t->at[i].directive)
            refuse(answer, i, "the checker cannot follow memory through a macro: use a function");
        else if (recorded && declares)
            refuse(answer, i,
                   format("this `%s` hides the one declared above: rename it", array->name));
        else if (array->space == IMAGE) watch_image(answer, i, array);
        else watch_array(answer, i, array);
    }
}

// ---- Loops and barriers
// --------------------------------------------------------------------------

// The last token of the statement that starts at i.
static int statement_end(const Tokens *t, int i)
{
    while (among(t, i, " for while if do ")) i = is(t, i, "do") ? i + 1 : closing(t, i + 1) + 1;
    return is(t, i, "{") ? closing(t, i) : find(t, i, ";");
}

static uint32_t outermost_loop(const Tokens *t, int loop)
{
    for (int i = 1; i < loop; i++)
        if (among(t, i, " for while do ") && statement_end(t, i) > loop) return t->at[i].line;
    return 0;
}

static void watch_loop(Answer *answer, int i)
{
    const Tokens *const t = &answer->tokens;
    const int before = is(t, i, "for") ? find(t, i + 2, ";") : i + 1;
    const int after = find(t, before + 1, is(t, i, "for") ? ";" : ")");
    if (!is(t, i + 1, "(") || after == t->end) {
        refuse(answer, i, "the checker cannot find this loop's condition");
        return;
    }
    const Site site = {.action = LOOP, .outer_line = outermost_loop(t, i)};
    surround(t, before, "", format(" checker_turn(%uu, (", site_add(answer, i, site)));
    surround(t, after, after == before + 1 ? "true))" : "))", "");
}

static void watch_barrier(Answer *answer, int i)
{
    const Tokens *const t = &answer->tokens;
    if (!is(t, i + 1, "(") || !is(t, i + 2, ")")) return;
    replace(t, i, "checker_barrier");
    replace(t, i + 1, format("(%uu", site_add(answer, i, (Site){.action = BARRIER})));
}

// ---- The whole text
// ------------------------------------------------------------------------------

static void refuse_the_unwatchable(Answer *answer, int i)
{
    const Tokens *const t = &answer->tokens;
    const int directive = t->at[i].directive;
    if (is(t, i, "##") || (is(t, i, "\\") && !directive))
        refuse(answer, i, "the checker cannot follow names that are joined from pieces");
    if (directive && is(t, directive + 1, "define") &&
        among(t, i, " = += -= *= /= %= &= |= ^= <<= >>= ++ -- shared buffer "))
        refuse(answer, i, "the checker cannot follow memory through a macro: use a function");
    if (strncmp(t->at[i].text, "checker_", 8) == 0)
        refuse(answer, i, "names that begin with checker_ are taken: rename it");
}

static bool is_whole(Answer *answer)
{
    const Tokens *const t = &answer->tokens;
    if (!is(t, 2, "version"))
        answer->refusal = format("%s:1: a shader's code begins with `#version 460`", answer->path);
    bool has_main = false;
    for (int i = 1; i < t->end; i++) {
        has_main = has_main || is(t, i, "main");
        if (is(t, i, "#") && is(t, i + 1, "include"))
            refuse(answer, i, "an answer is one file: paste in what you need");
    }
    if (!has_main) refuse(answer, t->end - 1, "the shader ends without a `void main()`");
    return !answer->refusal;
}

Tokens answer_plain(const char *text)
{
    const Tokens t = tokens_read(text);
    if (is(&t, 1, "#") && is(&t, 2, "version"))
        for (int i = 1; t.at[i].directive == 1; i++) replace(&t, i, "");
    return t;
}

Answer *answer_rewrite(const char *path, const char *text, bool own_push)
{
    Answer *const answer = allocate(1, sizeof *answer);
    answer->path = path;
    answer->tokens = answer_plain(text);
    const Tokens *const t = &answer->tokens;
    answer->incomplete = !is_whole(answer);
    declarations_read(answer, own_push);
    for (int i = 1; i < t->end; i++) {
        refuse_the_unwatchable(answer, i);
        if (among(t, i, " for while ")) watch_loop(answer, i);
        else if (is(t, i, "barrier")) watch_barrier(answer, i);
        else if (t->at[i].name && !t->at[i].declared) watch_name(answer, i);
    }
    return answer;
}
