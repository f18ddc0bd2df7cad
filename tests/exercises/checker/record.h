// What ../record.glsl wrote down while an answer ran, and the questions that are asked of it.
#ifndef RECORD_H
#define RECORD_H

#include "case.h"
#include "rewrite.h"

enum { MAX_FAULTS = 256, MAX_EVENTS = 1 << 18 };

typedef struct {
    uint16_t site, dispatch;
    uint32_t group;    // x, and y in the upper half
    uint16_t lane;     // gl_LocalInvocationIndex
    uint16_t barriers; // how many the invocation had passed
    uint32_t element;
} Event;

typedef struct {
    Event event;
    uint32_t index[4], shape[4];
} Fault;

// An invocation's events are in the order in which it made them.
typedef struct {
    uint32_t event_count, fault_count, subgroups, zero;
    uint32_t group_size[4], refused_dispatch[4];
    Fault faults[MAX_FAULTS];
    Event events[MAX_EVENTS];
} Record;

// One case, after it has run.
typedef struct {
    const Answer *answer;
    const Case *c;
    const Record *record;
} Run;

static inline const Site *site_of(const Run *run, const Event *event)
{
    return &run->answer->sites[event->site];
}

static inline bool is_access(const Site *site)
{
    return site->array != NULL;
}

// A number to sort events by, most significant part first, and the event that it belongs to.
typedef struct {
    uint32_t key[6];
    const Event *event;
} Keyed;

// Sorts by key, and then in the order of the record.
void keyed_sort(Keyed *list, uint32_t count);
// The end of the stretch from `first` on whose keys agree in their first `parts` parts.
uint32_t keyed_end(const Keyed *list, uint32_t count, uint32_t first, size_t parts);

// In words: "invocation 3 of workgroup 1", and "tile[3]".
const char *who(const Run *run, const Event *event);
const char *what(const Run *run, const Event *event);

// Each of these prints what is wrong, if anything, and returns whether all is well.
bool faults_check(const Run *run);
bool barriers_check(const Run *run);
bool races_check(const Run *run);

#endif
