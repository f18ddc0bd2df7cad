#include "watch.h"

#include <math.h>
#include <stdio.h>

#include "../../../common/check.h"
#include "../base/process.h"
#include "../shader/includes.h"
#include "../shader/source.h"

void watch_poll(const Gpu *gpu, const Options *options, bool forced, Watch *watch, Job *job)
{
    const double now = seconds_now();
    if (!forced && now < watch->next_look) return;
    Source *const source = source_read(options->program, watch->path);
    const Fingerprint found = source_fingerprint(source);
    watch->next_look = now + fmax(0.005, (double)found.size / 20e6); // at most 20 MB a second
    if (found.digest != watch->seen || forced) watch->changed_after = watch->looked_at;
    watch->seen = found.digest;
    watch->looked_at = now;
    // A file that is caught in the middle of a save gets a moment to become whole.
    const bool settled = !found.unfinished || now > watch->changed_after + 0.3;
    const bool due = forced || (found.digest != watch->tried && settled);
    if (due) {
        watch->tried = found.digest;
        watch->failed = !job_load(gpu, options, source, job);
        watch->saved_at = watch->failed ? 0 : watch->changed_after;
    }
    const bool loaded = due && !watch->failed;
    source_free(loaded ? job->source : source);
    if (loaded) job->source = source;
}

void watch_report(const Gpu *gpu, Commands *frame, Watch *watch)
{
    commands_wait(gpu, frame);
    SAY("reloaded %s: %.0f ms from save to pixels", watch->path,
        1e3 * (seconds_now() - watch->saved_at));
    watch->saved_at = 0;
}

bool watch_open(const Gpu *gpu, const Options *options, const char *dropped, Watch *watch, Job *job)
{
    if (dropped) {
        *watch = (Watch){.dropped = true, .looked_at = seconds_now()};
        snprintf(watch->path, sizeof watch->path, "%s", dropped);
        watch_poll(gpu, options, true, watch, job);
    }
    if (!watch->dropped || watch->failed) return false;
    watch->dropped = false;
    job->seeded = false;
    return true;
}
