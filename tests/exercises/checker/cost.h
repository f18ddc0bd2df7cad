// What an answer would cost on a GPU, counted from the record.
#ifndef COST_H
#define COST_H

#include "record.h"

// Most GPUs step 32 invocations together, fetch 32 words at once, and have 32 banks.
enum { NEIGHBOURS = 32, BLOCK_WORDS = 32, BANK_COUNT = 32 };

// What 32 neighbouring invocations ask for in one step: the nth use of one site by each of them.
typedef struct {
    const Keyed *accesses;
    uint32_t count;
} Request;

// Each measure is that of the worst invocation, workgroup or request.
typedef struct {
    uint32_t worst[MEASURES], budget[MEASURES];
    Request for_blocks, for_banks;
} Cost;

Cost cost_measure(const Run *run);
bool cost_within_budget(const Cost *cost);
void cost_print(const Run *run, const Cost *cost);

#endif
