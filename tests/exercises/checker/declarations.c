// Finds the buffers, shared variables, images and private arrays that an answer declares.
#include "rewrite.h"

#define QUALIFIERS " readonly writeonly coherent volatile restrict highp mediump lowp precise "

void refuse(Answer *answer, int token, const char *why)
{
    if (answer->refusal) return;
    answer->refusal = format("%s:%u: %s", answer->path, answer->tokens.at[token].line, why);
}

// Under std430 a vec3 in an array takes four words.
static uint32_t words_of(const char *type)
{
    const char *const vector = strstr(type, "vec");
    return !vector ? 1 : vector[3] == '2' ? 2 : 4;
}

static void add(Answer *answer, int token, Array array)
{
    array.name = answer->tokens.at[token].text;
    answer->tokens.at[token].declared = true;
    for (uint32_t i = 0; i < answer->array_count; i++) {
        const Array *const known = &answer->arrays[i];
        if (strcmp(known->name, array.name) != 0) continue;
        if (known->space != array.space || known->dimensions != array.dimensions)
            refuse(answer, token, format("`%s` is declared twice: rename one", array.name));
        return;
    }
    if (answer->array_count == MAX_ARRAYS) refuse(answer, token, "too many arrays to watch");
    else answer->arrays[answer->array_count++] = array;
}

// Reads `TYPE NAME[A][B], NAME;` from i on, and returns the token after it.
static int declarators(Answer *answer, int i, Space space, const char *block)
{
    const Tokens *const t = &answer->tokens;
    if (is(t, i, "layout")) i = closing(t, i + 1) + 1;
    while (among(t, i, QUALIFIERS)) i++;
    const int end = find(t, i, ";");
    const uint32_t words = words_of(t->at[i].text);
    if (is(t, i + 1, "[")) refuse(answer, i, "write the brackets after the name, not the type");
    for (i++; i < end; i++) {
        const int name = i++;
        uint32_t dimensions = 0;
        for (; is(t, i, "["); i = closing(t, i) + 1) dimensions++;
        if (dimensions > 3) refuse(answer, name, "the checker follows up to three dimensions");
        if (dimensions == 0) surround(t, name, "", "[1]");
        add(answer, name, (Array){NULL, block, space, dimensions, words});
    }
    return end + 1;
}

static int buffer_block(Answer *answer, int open)
{
    const Tokens *const t = &answer->tokens;
    const int close = closing(t, open);
    const char *const block = t->at[close + 1].name ? t->at[close + 1].text : NULL;
    for (int i = open + 1; i < close;) i = declarators(answer, i, BUFFER, block);
    return close;
}

static void push_to_buffer(const Tokens *t, int i)
{
    replace(t, i, format("std430, binding = %d", PUSH_BINDING));
    while (i < t->end && !is(t, i, "uniform")) i++;
    replace(t, i, "readonly buffer");
}

// The wrapper tells the dispatches of different frames apart by the answer's `push.frame`.
static void require_frame(Answer *answer, int i)
{
    const Tokens *const t = &answer->tokens;
    const int block = i;
    while (i < t->end && !is(t, i, "}")) i++;
    if (!is(t, i - 2, "frame") || !is(t, i + 1, "push"))
        refuse(answer, block, "keep the push block as it is in the starter");
}

static void private_array(Answer *answer, int name)
{
    const Tokens *const t = &answer->tokens;
    uint32_t dimensions = 0;
    for (int i = name + 1; is(t, i, "["); i = closing(t, i) + 1) dimensions++;
    add(answer, name, (Array){.space = PRIVATE, .dimensions = smaller(dimensions, 3)});
}

void declarations_read(Answer *answer, bool own_push)
{
    const Tokens *const t = &answer->tokens;
    for (int i = 1; i < t->end; i++) {
        const bool names_follow = t->at[i].name && t->at[i + 1].name && !t->at[i].directive;
        if (is(t, i, "push_constant") && own_push) push_to_buffer(t, i);
        else if (is(t, i, "push_constant")) require_frame(answer, i);
        else if (!names_follow || among(t, i, " return else do ")) continue;
        else if (is(t, i, "buffer") && is(t, i + 2, "{")) i = buffer_block(answer, i + 2);
        else if (is(t, i + 2, "{")) i = closing(t, i + 2); // a struct, or the push block
        else if (is(t, i, "shared")) i = declarators(answer, i + 1, SHARED, NULL) - 1;
        else if (is(t, i, "image2D")) add(answer, i + 1, (Array){.space = IMAGE, .words = 1});
        else if (is(t, i + 2, "[")) private_array(answer, i + 1);
    }
}
