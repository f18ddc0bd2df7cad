// One run of an answer in the lab's interpreter.
#ifndef TRIAL_H
#define TRIAL_H

#include "../../../08_pathtracer/lab/inspect/inspection.h"
#include "cost.h"
#include "stage.h"

typedef struct {
    Inspection inspection;
    Source *source;
    bool loaded;
    const char *messages; // the compiler's, and the lab's
    Case results;         // the case, with what the interpreter got
    Cost cost;
} Trial;

// A seed of 0 keeps all turns in order, and any other shuffles them. It lasts until the exit.
const Trial *trial_run(const Stage *stage, const Case *c, const char *path, uint32_t subgroup,
                       uint64_t seed);

// The fault to tell the learner of, or NULL.
const Finding *trial_fault(const Trial *trial);
void fault_print(const Stage *stage, const Finding *fault);

// Whether it ran without a fault, and got what the case expects.
bool trial_is_right(const Trial *trial);

#endif
