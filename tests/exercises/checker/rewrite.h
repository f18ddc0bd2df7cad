// Routes an answer's accesses, loops and barriers through the accessors of ../record.glsl.
#ifndef REWRITE_H
#define REWRITE_H

#include "tokens.h"

enum { PUSH_BINDING = 30, RECORD_BINDING = 31, MAX_ARRAYS = 64, MAX_SITES = 4096 };

typedef enum { BUFFER, SHARED, IMAGE, PRIVATE } Space;

// A variable that is watched. A lone word counts as an array of no dimensions.
typedef struct {
    const char *name;
    const char *block; // the instance name of its buffer block, or NULL
    Space space;
    uint32_t dimensions;
    uint32_t words; // of one element
} Array;

typedef enum { READ, WRITE, UPDATE, ATOMIC, LOOP, BARRIER } Action;

// One place in the answer's text. The record names it by its number.
typedef struct {
    Action action;
    uint32_t line;
    uint32_t outer_line; // of the outermost loop around a loop, or 0
    const Array *array;
    uint32_t components; // a bit for each of x, y, z and w that it touches
} Site;

typedef struct {
    const char *path; // as the learner knows it
    Tokens tokens;
    Array arrays[MAX_ARRAYS];
    Site sites[MAX_SITES];
    uint32_t array_count, site_count;
    const char *refusal; // why it cannot be watched, or NULL
    bool incomplete;     // it is not a whole shader in one file, so compiling it would tell no more
} Answer;

// With `own_push`, the push block is read from PUSH_BINDING, which has the same layout rules.
Answer *answer_rewrite(const char *path, const char *text, bool own_push);

// Only takes out the #version line, since the text is included in another shader.
Tokens answer_plain(const char *text);

// In declarations.c: fills in `arrays`, and makes each lone word an array of one.
void declarations_read(Answer *answer, bool own_push);
void refuse(Answer *answer, int token, const char *why);

#endif
