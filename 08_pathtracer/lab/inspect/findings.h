// What an inspection finds: faults, and the cost of each line.
#ifndef LAB_FINDINGS_H
#define LAB_FINDINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "../base/bounds.h"
#include "../base/text.h"
#include "../shader/source.h"

// Most GPUs fetch 128 bytes at a time, and have 32 banks of shared memory, each a word wide.
enum { BLOCK_BYTES = 128, BANK_COUNT = 32 };
enum { MAX_FINDINGS = 50, MAX_STEP_LANES = 128 };

typedef enum {
    STRAY_INDEX,
    ENDLESS_LOOP,
    PARTIAL_BARRIER,
    HUGE_DISPATCH,
    RACE,
    UNSET_VALUE,
    FIRST_NAN, // only a note
} FindingKind;

typedef struct {
    FindingKind kind;
    uint32_t line, other_line;
    Text text;
} Finding;

// One access to a buffer, an image or shared memory, by the active lanes of a subgroup.
typedef struct {
    enum { STEP_BUFFER, STEP_SHARED, STEP_IMAGE } space;
    bool writes, atomic;
    const char *name;
    uint32_t line, dispatch, workgroup;
    uint32_t bytes; // that each lane asks for
    uint32_t count, invocations[MAX_STEP_LANES], offsets[MAX_STEP_LANES];
    uint32_t blocks, turns; // that it fetches from a buffer; that it takes at one bank
} Step;

typedef struct {
    uint64_t steps, instructions, lanes; // by subgroups; by their active lanes; by all their lanes
    uint64_t accesses, blocks, blocks_needed, bytes_used;
    uint64_t shared_accesses, extra_turns;
    uint32_t most_turns;
    char scattered[MAX_NAME_BYTES], conflicted[MAX_NAME_BYTES]; // the variables to blame
} LineCost;

typedef struct {
    Finding list[MAX_FINDINGS]; // in the order in which they came up
    uint32_t count;
    bool more;       // the list was too short
    LineCost *lines; // by line of the joined source
    uint64_t instructions;
    uint64_t most_steps, most_barriers; // of any one subgroup, and workgroup
} Findings;

// Opens a finding with its file and line, for the caller to go on. There is one for each place, so
// a repeat gives NULL.
Text *finding_add(Findings *findings, const Source *source, FindingKind kind, uint32_t line,
                  uint32_t other_line);

// Appends a line's place: "line 7" if it is in the same file as `beside`, and else "file:7".
void place_add(Text *text, const Source *source, uint32_t line, uint32_t beside);

uint32_t fault_count(const Findings *findings);

void findings_free(Findings *findings);

#endif
