// A Shadertoy file is preprocessed alone, rewritten to mean what it means in WebGL, and then
// compiled after the prelude, shadertoy.glsl.
#include "shadertoy.h"

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../common/check.h"
#include "lexer.h"

// Its workgroup is a row, because only there do subgroups' lanes have an order to rely on.
void shadertoy_tile(const Source *source, uint32_t size[3])
{
    if (source->shadertoy) memcpy(size, (uint32_t[]){16, 8, 1}, 3 * sizeof *size);
}

typedef struct {
    const char *start;
    int length;
} Token;

#define SPELL(token) (token).length, (token).start // the two arguments of a %.*s

// A name, a number or one other character. Preprocessed text has no comments.
static Token token_at(const char *at)
{
    at += strspn(at, " \t\r\n");
    size_t length = name_length(at);
    if (isdigit((unsigned char)*at)) length = strspn(at, "0123456789abcdefABCDEFxXuU.");
    if (*at == '#') length = strcspn(at, "\n");
    return (Token){at, length ? (int)length : *at != 0};
}

static Token token_after(Token token)
{
    return token_at(token.start + token.length);
}

// Whether a token is one of the words, each of which is followed by a space.
static bool token_in(Token token, const char *words)
{
    for (; words && *words; words = strchr(words, ' ') + 1)
        if (!strncmp(words, token.start, (size_t)token.length) && words[token.length] == ' ')
            return true;
    return false;
}

// The `[3][2]` after a name, which may be empty.
static Token token_brackets(Token name)
{
    const char *const start = name.start + name.length, *end = start;
    int depth = 0;
    for (Token token = token_after(name); token.length && (depth > 0 || *token.start == '[');
         token = token_after(token)) {
        depth += (*token.start == '[') - (*token.start == ']');
        end = token.start + token.length;
    }
    return (Token){start, (int)(end - start)};
}

typedef struct {
    Text out, functions, entry; // the result; the user's functions; code to open the next body with
    Text unfolded; // functions that shaderc cannot work out, and constants that use them
    Token previous, type, return_type;
    const char *out_type;                            // where the type of an `out` parameter begins
    int braces, brackets, struct_braces, list_depth; // the last two are -1 outside of one
    uint32_t zeros;
    bool after_struct, channels;
    const char *prelude;
} Rewrite;

// Whether this name is being declared: it follows a type, or a comma in a list of declarations.
static bool rewrite_declares(const Rewrite *state, Token token)
{
    const Token before = state->previous;
    if (!name_length(token.start) || token_in(token, "highp mediump lowp in out inout const "))
        return false;
    if (*before.start == ',') return state->list_depth == state->braces + state->brackets;
    if (*before.start == ']' || state->after_struct) return true;
    return name_length(before.start) &&
           !token_in(before,
                     "return else case do struct highp mediump lowp in out inout const uniform ");
}

// WebGL zeroes a variable each time its declaration is reached, but `= {}` acts only once a call.
// So `T x;` becomes `T zero = {}, x = zero;`, with a `zero` that is never written. Returns the end
// of what it has dealt with.
static const char *rewrite_declaration(Rewrite *state, Token name)
{
    const Token sizes = token_brackets(name), next = token_after(sizes);
    const bool parameter = state->braces == 0 && state->brackets > 0;
    const uint32_t zero = state->zeros++;
    if (parameter && state->out_type) {
        const Token type = {state->out_type, (int)(name.start - state->out_type)};
        text_add(&state->entry, "%.*s vklab_zero%u%.*s = {}; %.*s = vklab_zero%u; ", SPELL(type),
                 zero, SPELL(sizes), SPELL(name), zero);
    }
    if (parameter || state->struct_braces >= 0) return name.start;
    if (*next.start == '(') {
        // A function named like one of these can only be an overload, which needs the original.
        const bool overload =
            token_in(name,
                     "abs clamp cos cross distance dot exp floor fract length max min mix mod "
                     "normalize pow reflect sign sin smoothstep sqrt step ");
        if (!overload && !token_in(name, state->functions.bytes))
            text_add(&state->functions, "%.*s ", SPELL(name));
        state->return_type = state->type;
        return name.start;
    }
    state->list_depth = state->braces + state->brackets;
    if (!token_in(next, ", ; ")) return name.start;
    text_add(&state->out, " vklab_zero%u%.*s = {}, %.*s%.*s = vklab_zero%u", zero, SPELL(sizes),
             SPELL(name), SPELL(sizes), zero);
    return sizes.start + sizes.length;
}

// WebGL can work out more at compile time. A global constant beyond shaderc becomes a variable.
static bool rewrite_drops_const(Rewrite *state, Token token)
{
    if (!token_in(token, "const ") || state->braces + state->brackets > 0) return false;
    bool drops = false;
    for (Token at = token; at.length && *at.start != ';'; at = token_after(at))
        drops |= token_in(at, state->unfolded.bytes);
    for (Token at = token; drops && at.length && *at.start != ';'; at = token_after(at))
        if (name_length(at.start) && *token_after(token_brackets(at)).start == '=')
            text_add(&state->unfolded, "%.*s ", SPELL(at));
    return drops;
}

// The user's functions get a prefix, so that they may be named like any built-in. Calls to what
// the prelude stands in for, such as texture and dFdx, get another.
static void rewrite_word(Rewrite *state, Token token)
{
    const bool call = *token_after(token).start == '(' && *state->previous.start != '.';
    char stand_in[96];
    snprintf(stand_in, sizeof stand_in, " vklab_site_%.*s(", SPELL(token));
    if (call && token_in(token, state->functions.bytes)) text_add(&state->out, "vklab_own_");
    else if (call && strstr(state->prelude, stand_in)) text_add(&state->out, "vklab_site_");

    if (!token_in(token, "discard ")) text_add(&state->out, "%.*s", SPELL(token));
    else if (token_in(state->return_type, "void ")) text_add(&state->out, "vklab_discard");
    else text_add(&state->out, "vklab_discard_from(%.*s)", SPELL(state->return_type));
    state->channels |= token_in(token, "iChannel0 iChannel1 iChannel2 iChannel3 ");
}

// Follows the nesting, after a token has been written.
static void rewrite_track(Rewrite *state, Token token)
{
    const char mark = *token.start;
    if (mark == '{' && state->entry.size) {
        for (char *at = state->entry.bytes; (at = strchr(at, '\n'));)
            *at = ' '; // keep line numbers
        text_add(&state->out, "%s", state->entry.bytes);
    }
    state->braces += (mark == '{') - (mark == '}');
    state->brackets += (mark == '(' || mark == '[') - (mark == ')' || mark == ']');
    state->after_struct = mark == '}' && state->braces == state->struct_braces;
    if (state->after_struct) state->struct_braces = -1;
    if (token_in(token, "struct ") && state->struct_braces < 0)
        state->struct_braces = state->braces;
    if (token_in(token, "out ")) state->out_type = token.start + token.length;
    if (mark == ',' || mark == ')') state->out_type = NULL;
    if (mark == '{' || mark == ';') state->entry.size = 0;
    if (mark == ';' || state->braces + state->brackets < state->list_depth) state->list_depth = -1;
    if (name_length(token.start) && state->brackets == 0) state->type = token;
    state->previous = token;
}

Text shadertoy_rewrite(const char *path, const char *prelude, const char *text)
{
    Rewrite state = {.previous = {";", 1},
                     .return_type = {"void", 4},
                     .struct_braces = -1,
                     .list_depth = -1,
                     .prelude = prelude};
    text_add(&state.out, "%s", prelude);
    text_add(&state.unfolded,
             "transpose inverse determinant matrixCompMult sinh cosh tanh asinh acosh atanh "
             "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packUnorm2x16 "
             "packSnorm2x16 packHalf2x16 "
             "unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16 ");
    bool in_precision = false;
    for (Token token = token_at(text); token.length; token = token_at(text)) {
        text_add(&state.out, "%.*s", (int)(token.start - text), text);
        text = token.start + token.length;
        if (in_precision ||
            token_in(token, "precision ")) { // compute has one precision: the highest
            in_precision = *token.start != ';';
        } else if (*token.start == '#') {
            if (after_hash(token.start, "line")) text_add(&state.out, "%.*s", SPELL(token));
        } else if (!rewrite_drops_const(&state, token)) {
            const char *const done =
                rewrite_declares(&state, token) ? rewrite_declaration(&state, token) : token.start;
            if (done == token.start) rewrite_word(&state, token);
            else text = done;
            rewrite_track(&state, token);
        }
    }
    if (state.channels) SAY("%s: warning: iChannel0 to iChannel3 read as black", path);
    free(state.functions.bytes);
    free(state.entry.bytes);
    free(state.unfolded.bytes);
    return state.out;
}

void prefixes_strip(char *text)
{
    static const char *const prefixes[] = {"vklab_own_", "vklab_site_", "vklab_word_", "vklab_"};
    for (uint32_t i = 0; i < LENGTH(prefixes); i++)
        for (char *at; (at = strstr(text, prefixes[i]));)
            memmove(at, at + strlen(prefixes[i]), strlen(at + strlen(prefixes[i])) + 1);
}
