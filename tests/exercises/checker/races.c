// Finds races from the order that barriers impose, and not from how this run happened to go.
// Two accesses to a word are ordered if one invocation made both, if they are in different
// dispatches, or if they are in one workgroup with a barrier between them.
#include "record.h"

static const char *const VERBS[] = {"reads", "writes", "reads and writes", "atomically changes"};

static bool clash(const Run *run, const Event *a, const Event *b)
{
    const Site *const x = site_of(run, a), *const y = site_of(run, b);
    if (a->group == b->group && (a->lane == b->lane || a->barriers != b->barriers)) return false;
    if (!(x->components & y->components)) return false;
    if (x->action == y->action) return x->action != READ && x->action != ATOMIC;
    const bool peek =
        (x->action == READ || y->action == READ) && (x->action == ATOMIC || y->action == ATOMIC);
    return !(peek && run->c->may_peek);
}

// The line of the last barrier() that the invocation passed before this event, or 0.
static uint32_t barrier_before(const Run *run, const Event *event)
{
    for (const Event *e = event; e-- > run->record->events;)
        if (site_of(run, e)->action == BARRIER && e->dispatch == event->dispatch &&
            e->group == event->group && e->lane == event->lane)
            return site_of(run, e)->line;
    return 0;
}

static bool report_race(const Run *run, const Event *a, const Event *b)
{
    const Site *const x = site_of(run, a), *const y = site_of(run, b);
    printf("%s:%u: race on %s\n", run->answer->path, y->line, what(run, a));
    printf("  line %u: %s %s it\n", x->line, who(run, a), VERBS[x->action]);
    printf("  line %u: %s %s it\n", y->line, who(run, b), VERBS[y->action]);
    if (a->group != b->group) return WRONG("  Nothing orders two workgroups within a dispatch.");
    if (x == y && x->action == WRITE)
        return WRONG("  A word needs a single writer, even if all would write the same value.");
    if (x->array->space != SHARED)
        return WRONG("  Nothing orders the two, so either may come first.");
    // In the text a barrier may well stand between the two, if a loop leads back around it.
    const uint32_t barrier = barrier_before(run, a), upper = smaller(x->line, y->line);
    if (upper < barrier && (barrier < x->line || barrier < y->line))
        return WRONG("  Both follow the barrier() at line %u: line %u runs again before the next.",
                     barrier, upper);
    return WRONG("  No barrier() stands between the two, so either may come first.");
}

// `list` holds the accesses to one word. Only those that change it can start a race.
static bool word_is_orderly(const Run *run, const Keyed *list, uint32_t count)
{
    bool only_atomics = true;
    for (uint32_t i = 0; i < count; i++) {
        const Action action = site_of(run, list[i].event)->action;
        only_atomics = only_atomics && (action == ATOMIC || (action == READ && run->c->may_peek));
    }
    for (uint32_t i = 0; i < count && !only_atomics; i++) {
        if (site_of(run, list[i].event)->action == READ) continue;
        for (uint32_t k = 0; k < count; k++)
            if (clash(run, list[i].event, list[k].event))
                return report_race(run, list[i].event, list[k].event);
    }
    return true;
}

// Shared memory starts with whatever was left there, although lavapipe often leaves zeros.
static bool word_starts_written(const Run *run, const Event *first)
{
    const Site *const site = site_of(run, first);
    if (site->array->space != SHARED || site->action == WRITE) return true;
    printf("%s:%u: %s %s %s, which nothing has written yet.\n", run->answer->path, site->line,
           who(run, first), VERBS[site->action], what(run, first));
    return WRONG("  Shared memory does not start at zero: it holds whatever was there before.");
}

bool races_check(const Run *run)
{
    const Record *const record = run->record;
    Keyed *const list = allocate(record->event_count, sizeof *list);
    uint32_t count = 0;
    for (const Event *e = record->events; e < record->events + record->event_count; e++) {
        const Site *const site = site_of(run, e);
        if (!is_access(site)) continue;
        const uint32_t array = (uint32_t)(site->array - run->answer->arrays);
        const bool shared = site->array->space == SHARED;
        list[count++] = (Keyed){
            {e->dispatch, shared ? e->group : 0, array, e->element, e->barriers, e->lane}, e};
    }
    keyed_sort(list, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = keyed_end(list, count, first, 4);
        if (!word_is_orderly(run, list + first, end - first)) return false;
    }
    for (uint32_t first = 0; first < count; first = keyed_end(list, count, first, 4))
        if (!word_starts_written(run, list[first].event)) return false;
    return true;
}
