// What an answer would cost on a GPU, counted from the accesses that the interpreter shows us.
#ifndef COST_H
#define COST_H

#include "../../../08_pathtracer/lab/inspect/findings.h"
#include "case.h"

// Most GPUs step 32 invocations together.
enum { NEIGHBOURS = 32, BLOCK_WORDS = BLOCK_BYTES / 4, MOST_INVOCATIONS = 1024 };
enum { MOST_ARRAYS = 8, MAP_ROWS = 36 };

// One access by a subgroup.
typedef struct {
    Step step;
    const char *name;
} Request;

// Who touched the words of one array, in one workgroup.
typedef struct {
    const char *name;
    bool shared;
    uint32_t first_word;
    uint32_t first_by[MAP_ROWS * BLOCK_WORDS]; // 1 + the first invocation to touch each
} Map;

// Each measure is that of the worst invocation, workgroup or request.
typedef struct {
    uint32_t worst[MEASURES];
    uint32_t element_bytes;
    Request for_blocks, for_banks;
    struct Logged *log; // the steps, latest first
    uint32_t logged;
    // The workgroup that is running: its totals, and each invocation's accesses and their bytes.
    uint32_t dispatch, workgroup, totals[MEASURES];
    uint32_t accesses[MOST_INVOCATIONS][MEASURES], bytes[MOST_INVOCATIONS][MEASURES];
} Cost;

// For the interpreter to call, with a Cost.
void cost_watch(void *context, const Step *step);

bool cost_within_budget(const Cost *cost, const uint32_t budget[MEASURES]);
void cost_print(const Cost *cost, const uint32_t budget[MEASURES], const Source *source);

// A map of each array, for the workgroup of its costliest request or else the first. Returns how
// many.
uint32_t cost_maps(const Cost *cost, Map maps[MOST_ARRAYS]);

#endif
