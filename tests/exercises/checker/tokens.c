// Splits GLSL into tokens. It does not preprocess: both sides of an #if are read.
#include "tokens.h"

#include <ctype.h>

enum { SPARE_TOKENS = 8 };

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static size_t token_length(const char *text)
{
    static const char *const OPERATORS[] = {"<<=", ">>=", "++", "--", "==", "!=", "<=", ">=", "+=",
                                            "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "##"};
    const bool number = isdigit((unsigned char)*text);
    size_t length = 0;
    while (in_name(text[length]) || (number && text[length] == '.')) length++;
    if (length) return length;
    for (size_t i = 0; i < LENGTH(OPERATORS); i++)
        if (strncmp(text, OPERATORS[i], strlen(OPERATORS[i])) == 0) return strlen(OPERATORS[i]);
    return 1;
}

// Comments and carriage returns become spaces. So the answer's //! lines do nothing.
static void blank_comments(char *text)
{
    while (*text) {
        const char *end = text + (*text == '\r');
        if (strncmp(text, "//", 2) == 0) end = text + strcspn(text, "\n");
        if (strncmp(text, "/*", 2) == 0) {
            const char *const close = strstr(text + 2, "*/");
            end = close ? close + 2 : text + strlen(text);
        }
        if (end == text) text++;
        for (; text < end; text++)
            if (*text != '\n') *text = ' ';
    }
}

Tokens tokens_read(const char *text)
{
    char *rest = format("%s", text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    blank_comments(rest);
    const size_t room = strlen(rest) + SPARE_TOKENS;
    Tokens tokens = {.at = allocate(room, sizeof(Token)), .end = 1};
    for (size_t i = 0; i < room; i++) tokens.at[i].text = "";
    uint32_t line = 1;
    int directive = 0;
    for (;; tokens.end++) {
        const size_t gap = strspn(rest, " \t\n\f\v");
        const bool continued = is(&tokens, tokens.end - 1, "\\");
        for (size_t i = 0; i < gap; i++) line += rest[i] == '\n';
        if (memchr(rest, '\n', gap) && !continued) directive = 0;
        if (!rest[gap]) return tokens;
        if (rest[gap] == '#' && !directive) directive = tokens.end;
        const size_t length = token_length(rest + gap);
        const size_t skipped = continued ? strspn(rest, " ") : 0; // it was a carriage return
        tokens.at[tokens.end] = (Token){
            .text = format("%.*s", (int)length, rest + gap),
            .gap = format("%.*s", (int)(gap - skipped), rest + skipped),
            .line = line,
            .directive = directive,
            .name = in_name(rest[gap]) && !isdigit((unsigned char)rest[gap]),
        };
        rest += gap + length;
    }
}

static const char *current(const Token *token)
{
    return token->edit ? token->edit : token->text;
}

void tokens_write(const Tokens *tokens, FILE *file)
{
    for (int i = 1; i < tokens->end; i++)
        fprintf(file, "%s%s", tokens->at[i].gap, current(&tokens->at[i]));
    fputc('\n', file);
}

bool is(const Tokens *tokens, int i, const char *text)
{
    return i > 0 && strcmp(tokens->at[i].text, text) == 0;
}

bool among(const Tokens *tokens, int i, const char *list)
{
    char word[64];
    if (i <= 0 || !*tokens->at[i].text) return false;
    snprintf(word, sizeof word, " %s ", tokens->at[i].text);
    return strstr(list, word) != NULL;
}

int find(const Tokens *tokens, int i, const char *text)
{
    for (int depth = 0; i < tokens->end && depth >= 0; i++) {
        if (depth == 0 && is(tokens, i, text)) return i;
        depth += among(tokens, i, " ( [ { ") - among(tokens, i, " ) ] } ");
    }
    return tokens->end;
}

int closing(const Tokens *tokens, int i)
{
    return find(tokens, i + 1, is(tokens, i, "(") ? ")" : is(tokens, i, "[") ? "]" : "}");
}

void replace(const Tokens *tokens, int i, const char *text)
{
    tokens->at[i].edit = text;
}

void surround(const Tokens *tokens, int i, const char *before, const char *after)
{
    replace(tokens, i, format("%s%s%s", before, current(&tokens->at[i]), after));
}
