// Recording a job's dispatches: those that seed it, and those of a frame.
#ifndef LAB_PASSES_H
#define LAB_PASSES_H

#include <stdbool.h>

#include "../base/options.h"
#include "../shader/push.h"
#include "commands.h"
#include "device.h"
#include "job.h"

// Brings the state to where a frame can start from. It fails only if a file cannot be loaded.
bool job_prepare(const Gpu *gpu, const Options *options, const Moment *moment, Job *job);

// Records one frame's passes, with a timestamp before them and after each.
void job_record(const Gpu *gpu, Commands *commands, Push push, bool paused, Job *job);

#endif
