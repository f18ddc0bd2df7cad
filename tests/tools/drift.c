// drift OLD NEW: prints the functions, structs and enums of OLD that NEW changes or drops, one name
// a line. The comment directly above a definition is part of it. An enum with no name of its own
// goes by its first constant. `drift FILE` prints all the names in one file.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE = 1 << 20, MAX_DEFINITIONS = 2048 };

typedef struct {
    const char *start;
    int length;
} Text;

typedef struct {
    Text name, text;
} Definition;

typedef struct {
    char source[MAX_SOURCE];
    Definition definitions[MAX_DEFINITIONS];
    int count;
} File;

static _Noreturn void give_up(const char *path, const char *why)
{
    fprintf(stderr, "%s: %s\n", path, why);
    _Exit(2);
}

static bool equal(Text a, Text b)
{
    return a.length == b.length && (!a.length || !memcmp(a.start, b.start, (size_t)a.length));
}

static bool is(Text text, const char *word)
{
    return equal(text, (Text){word, (int)strlen(word)});
}

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// A word, a comment, a literal, a preprocessor line, or else one character.
static Text token_at(const char *start)
{
    const char *end = start + 1;
    if (is_word(*start)) {
        while (is_word(*end)) end++;
    } else if (*start == '#' || !strncmp(start, "//", 2)) {
        while (*end && (*end != '\n' || end[-1] == '\\')) end++;
    } else if (!strncmp(start, "/*", 2)) {
        const char *close = strstr(start + 2, "*/");
        end = close ? close + 2 : start + strlen(start);
    } else if (*start == '"' || *start == '\'') {
        while (*end && *end != *start) end += *end == '\\' && end[1] ? 2 : 1;
        if (*end) end++;
    }
    return (Text){start, (int)(end - start)};
}

static bool is_comment(Text token)
{
    return token.start[0] == '/' && token.length > 1;
}

// Reads the top-level declaration at *cursor. Returns its name if it defines a function or a type.
static Text read_declaration(const char **cursor)
{
    Text last = {0}, called = {0}, tag = {0}, first_member = {0}, alias = {0};
    const bool is_typedef = is(token_at(*cursor), "typedef");
    bool has_body = false, is_function = false, is_variable = false;
    for (int depth = 0; **cursor;) {
        const Text token = token_at(*cursor);
        const char c = *token.start;
        *cursor += token.length;
        if (isspace((unsigned char)c) || c == '#' || is_comment(token)) continue;
        if (depth == 0) {
            if (c == ';') break;
            if (c == '=') is_variable = true;
            if (c == '(' && !is(last, "__attribute__")) called = last;
            if (c == '{' && !has_body) {
                has_body = true;
                is_function = is(last, ")") && !is_variable;
                if (!is(last, "struct") && !is(last, "union") && !is(last, "enum")) tag = last;
            }
            if (is_word(c) && has_body && is_typedef) alias = token;
        } else if (is_word(c) && !first_member.length) {
            first_member = token;
        }
        depth += (c == '{' || c == '(') - (c == '}' || c == ')');
        if (c == '}' && depth == 0 && is_function) return called;
        last = token;
    }
    if (!has_body || is_variable) return (Text){0};
    return alias.length ? alias : tag.length ? tag : first_member;
}

static void read_file(File *file, const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) give_up(path, "cannot be opened");
    if (fread(file->source, 1, MAX_SOURCE, stream) == MAX_SOURCE) give_up(path, "too long");
    fclose(stream);

    const char *comment = NULL; // where the comment lines just passed begin
    for (const char *cursor = file->source; *cursor;) {
        const Text token = token_at(cursor);
        if (!is_word(*cursor)) {
            const bool opens_line = cursor == file->source || cursor[-1] == '\n';
            if (is_comment(token) && opens_line && !comment) comment = cursor;
            if (!is_comment(token) && opens_line) comment = NULL;
            cursor += token.length;
            continue;
        }
        const char *start = comment ? comment : cursor;
        comment = NULL;
        const Text name = read_declaration(&cursor);
        if (!name.length) continue;
        if (file->count == MAX_DEFINITIONS) give_up(path, "too many definitions");
        file->definitions[file->count++] = (Definition){name, {start, (int)(cursor - start)}};
    }
}

static bool holds(const File *file, Text text)
{
    for (int i = 0; i < file->count; i++)
        if (equal(file->definitions[i].text, text)) return true;
    return false;
}

int main(int argc, char **argv)
{
    static File older, newer;
    if (argc != 2 && argc != 3) give_up("usage", "drift OLD [NEW]");
    read_file(&older, argv[1]);
    if (argc == 3) read_file(&newer, argv[2]);
    for (const Definition *d = older.definitions; d < older.definitions + older.count; d++)
        if (!holds(&newer, d->text)) printf("%.*s\n", d->name.length, d->name.start);
    return 0;
}
