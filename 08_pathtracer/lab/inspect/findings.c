#include "findings.h"

#include <stdlib.h>

Text *finding_add(Findings *findings, const Source *source, FindingKind kind, uint32_t line,
                  uint32_t other_line)
{
    for (const Finding *old = findings->list; old < findings->list + findings->count; old++) {
        const bool same = (old->line == line && old->other_line == other_line) ||
                          (old->line == other_line && old->other_line == line);
        if (old->kind == kind && (same || kind == FIRST_NAN)) return NULL;
    }
    findings->more |= findings->count == MAX_FINDINGS;
    if (findings->more) return NULL;
    Finding *const finding = &findings->list[findings->count++];
    *finding = (Finding){kind, line, other_line, {0}};
    const char *const path = source_place(source, &line);
    text_add(&finding->text, "%s:%u: ", path, line);
    return &finding->text;
}

void place_add(Text *text, const Source *source, uint32_t line, uint32_t beside)
{
    const char *const path = source_place(source, &line);
    if (path == source_place(source, &beside)) text_add(text, "line %u", line);
    else text_add(text, "%s:%u", path, line);
}

uint32_t fault_count(const Findings *findings)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < findings->count; i++) count += findings->list[i].kind != FIRST_NAN;
    return count;
}

void findings_free(Findings *findings)
{
    for (uint32_t i = 0; i < findings->count; i++) free(findings->list[i].text.bytes);
    free(findings->lines);
}
