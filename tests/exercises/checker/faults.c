// Reports what the accessors had to stop: stray indices, endless loops and huge dispatches. Also
// barriers that only part of a workgroup reached.
#include "record.h"

static bool earlier(const Event *a, const Event *b)
{
    if (a->dispatch != b->dispatch) return a->dispatch < b->dispatch;
    return a->group != b->group ? a->group < b->group : a->lane < b->lane;
}

// An index that went below zero has wrapped around, and reads better as the negative number.
static const char *subscripts(const uint32_t *values, uint32_t dimensions)
{
    const char *text = "";
    for (uint32_t d = 0; d < dimensions; d++) text = format("%s[%d]", text, (int32_t)values[d]);
    return text;
}

static void report_stray(const Run *run, const Fault *fault, const Site *site)
{
    const Array *const array = site->array;
    const char *const verb = site->action == READ ? "reads" : "writes";
    const uint32_t last[3] = {fault->shape[0] - 1, fault->shape[1] - 1, fault->shape[2] - 1};
    printf("out of bounds: %s %s ", who(run, &fault->event), verb);
    if (array->space == IMAGE)
        printf("texel (%d, %d) of an image of %u x %u.\n", (int32_t)fault->index[1],
               (int32_t)fault->index[0], fault->shape[1], fault->shape[0]);
    else
        printf("%s%s, but the last element is %s%s.\n", array->name,
               subscripts(fault->index, array->dimensions), array->name,
               subscripts(last, array->dimensions));
    if (fault->index[0] == UNWRITTEN) puts("  That index comes from a word that nothing wrote.");
    else if ((int32_t)fault->index[0] < 0 && array->space != IMAGE)
        puts("  A uint that goes below zero wraps around to about four billion.");
}

bool faults_check(const Run *run)
{
    const Record *const record = run->record;
    const uint32_t *const refused = record->refused_dispatch;
    if (record->fault_count == 0)
        return !refused[3] ||
               WRONG(
                   "The indirect dispatch asks for %u x %u x %u workgroups, far more than there "
                   "is work for. It was not run.",
                   refused[0], refused[1], refused[2]);
    const Fault *first = record->faults;
    for (uint32_t i = 1; i < smaller(record->fault_count, MAX_FAULTS); i++)
        if (earlier(&record->faults[i].event, &first->event)) first = &record->faults[i];
    const Site *const site = site_of(run, &first->event);
    printf("%s:%u: ", run->answer->path, site->line);
    if (site->action != LOOP) {
        report_stray(run, first, site);
        return false;
    }
    printf("endless loop: %s was stopped after %u turns.\n", who(run, &first->event),
           first->shape[0]);
    if (site->outer_line)
        printf("  Either this loop never ends, or the one around it at line %u.\n",
               site->outer_line);
    return false;
}

// The nth barrier of every invocation in a workgroup must be the same one.
bool barriers_check(const Run *run)
{
    const Record *const record = run->record;
    Keyed *const list = allocate(record->event_count, sizeof *list);
    uint32_t count = 0;
    for (const Event *e = record->events; e < record->events + record->event_count; e++)
        if (site_of(run, e)->action == BARRIER)
            list[count++] = (Keyed){{e->dispatch, e->group, e->barriers, e->site, e->lane}, e};
    keyed_sort(list, count);
    const uint32_t size = record->group_size[0] * record->group_size[1] * record->group_size[2];
    for (uint32_t first = 0, end; first < count; first = end) {
        end = keyed_end(list, count, first, 4);
        if (end - first == size) continue;
        Event absent = *list[first].event;
        for (absent.lane = 0; first + absent.lane < end; absent.lane++)
            if (list[first + absent.lane].event->lane != absent.lane) break;
        printf("%s:%u: only %u of %u invocations reach this barrier(): %s does not.\n",
               run->answer->path, site_of(run, &absent)->line, end - first, size,
               who(run, &absent));
        return WRONG(
            "  All of a workgroup must reach it together, or a GPU may hang. Look for an "
            "early return,\n  or an `if` or loop around it that invocations take differently.");
    }
    return true;
}
