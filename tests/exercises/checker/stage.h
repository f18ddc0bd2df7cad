// Runs one case on the lab, in a folder of its own, and reads back what it dumped.
#ifndef STAGE_H
#define STAGE_H

#include "record.h"

#include <sys/types.h>

typedef struct {
    const char *program;    // the lab, by an absolute path
    const char *shaders;    // the folder of wrapper.comp and record.glsl
    const char *work;       // an empty folder
    const char *directives; // the starter's, if it has any
} Stage;

typedef struct {
    const char *folder;
    pid_t process;
    int status; // once it has ended: its exit status, or -1 if it crashed
} Launch;

// The //! lines of a shader, without their comments.
const char *directives_of(const char *text);

// With `compile_only`, the code is compiled but never run, and the stage always fails.
Launch stage_start(const Stage *stage, const Case *c, const Tokens *code, bool compile_only);
void stage_wait(Launch *launch);
// After a run that succeeded: fills in each output's `got`.
const Record *stage_results(const Launch *launch, Case *c);
// What it printed, with the learner's file named in place of the checker's copy.
const char *stage_messages(const Launch *launch, const char *path);

#endif
