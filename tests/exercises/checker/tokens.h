// GLSL as a list of tokens, which can be edited and written out again with every line in its place.
#ifndef TOKENS_H
#define TOKENS_H

#include "base.h"

typedef struct {
    const char *text; // a name, a number or an operator
    const char *gap;  // the blanks before it, with comments blanked out
    const char *edit; // what is written in its place, if not NULL
    uint32_t line;
    int directive; // the # that opens its preprocessor line, or 0
    bool name;
    bool declared; // here it is being declared, not used
} Token;

// Tokens count from 1. Token 0 and those after the last are empty, so looking around is safe.
typedef struct {
    Token *at;
    int end;
} Tokens;

Tokens tokens_read(const char *text);
void tokens_write(const Tokens *tokens, FILE *file);

bool is(const Tokens *tokens, int i, const char *text);
// Is it one of the words in `list`, which has a blank on both sides of each?
bool among(const Tokens *tokens, int i, const char *list);
// The first `text` from i on that is in no bracket opened since, or else the end.
int find(const Tokens *tokens, int i, const char *text);
// The bracket that closes the one at i, or else the end.
int closing(const Tokens *tokens, int i);

void replace(const Tokens *tokens, int i, const char *text);
void surround(const Tokens *tokens, int i, const char *before, const char *after);

#endif
