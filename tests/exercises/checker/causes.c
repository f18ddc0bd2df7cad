#include "causes.h"

#include "../../../08_pathtracer/lab/shader/lexer.h"
#include "habits.h"

// The line of a brace that never closes, or 0. The compiler notices that only at the end.
static uint32_t unclosed_brace(const char *text)
{
    uint32_t line = 1, opened = 0, depth = 0;
    for (const char *at = text, *end; *at; at = end) {
        end = comment_end(at);
        if (!end) end = at + 1;
        if (*at == '{' && depth++ == 0) opened = line;
        if (*at == '}' && depth) depth--;
        for (; at < end; at++) line += *at == '\n';
    }
    return depth ? opened : 0;
}

void refusal_explain(const Trial *trial)
{
    const char *messages = trial->messages;
    const char *const advice = strstr(messages, "; a buffer block needs"); // is for stage 07 on
    if (advice) messages = format("%.*s\n", (int)(advice - messages), messages);
    printf("%s:\n%s",
           strstr(messages, "error: ") ? "It does not compile"
                                       : "The checker cannot run it as it is written",
           messages);
    habits_explain(messages);
    uint32_t line = trial->source->text.size ? unclosed_brace(trial->source->text.bytes) : 0;
    if (!line) return;
    const char *const path = source_place(trial->source, &line);
    printf("%s:%u: a bracket is missing in the block that opens here\n", path, line);
}

void offsets_explain(const Trial *answer, const Trial *solution)
{
    const Inspection *const own = &answer->inspection, *const host = &solution->inspection;
    for (uint32_t i = 0; i < own->member_count; i++)
        for (uint32_t k = 0; k < host->member_count; k++)
            if (strcmp(own->members[i].name, host->members[k].name) == 0 &&
                own->members[i].offset != host->members[k].offset)
                printf("  Your push block has `%s` at byte %u, but the host puts it at byte %u.\n",
                       own->members[i].name, own->members[i].offset, host->members[k].offset);
}
