// Sets up one case as files and options, and runs it on the driver through the lab.
#ifndef STAGE_H
#define STAGE_H

#include "../../../08_pathtracer/lab/base/options.h"
#include "../../../08_pathtracer/lab/shader/source.h"
#include "case.h"

#include <sys/types.h>

typedef struct {
    const char *program;    // the lab
    const char *shaders;    // the folder of wrapper.comp and solutions/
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

// Writes a case's inputs. This comes before any other use of the case.
void stage_prepare(const Stage *stage, const Case *c);
// Reads a shader as the lab does, and adds the case's directives if the starter has none.
Source *stage_source(const Stage *stage, const Case *c, const char *path);
// The options with which the interpreter runs a case.
Options stage_options(const Stage *stage, const Case *c, uint32_t subgroup);

Launch stage_start(const Stage *stage, const Case *c, const char *path);
void stage_wait(Launch *launch);
// After a run that succeeded: fills in each output's `got`.
void stage_results(const Launch *launch, Case *c);
// What it printed, with the learner's file named in place of the checker's copy.
const char *stage_messages(const Launch *launch, const char *path);

#endif
