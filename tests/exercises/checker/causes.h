// Likely causes of a failure, which the results alone do not show.
#ifndef CAUSES_H
#define CAUSES_H

#include "trial.h"

// After an answer could not be loaded.
void refusal_explain(const Trial *trial);

// Says where the answer's push block lies differently from the host's, which the solution follows.
void offsets_explain(const Trial *answer, const Trial *solution);

#endif
