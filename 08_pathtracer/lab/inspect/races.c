// Finding races from what orders two accesses, and not from how this run happened to go.
//
// A clock ticks at everything that can order them, and each word keeps a trail of who touched it,
// and when. An earlier access is ordered before the present one if the same invocation made it, or
// if a dispatch has ended since, or a barrier that both invocations met at. An atomic can hand data
// on as well: the giver fences and then changes a word, and the taker reads a word so changed and
// then fences. We do not check that the two words are the same, which can only hide a race.
#include <stdlib.h>
#include <string.h>

#include "../../../common/check.h"
#include "machine.h"

typedef struct {
    uint32_t time, who, op;
} Access;

// Of many reads that nothing orders, two are enough to find a write that races with any.
struct Trail {
    Access write, reads[2], atomics[2];
    uint32_t released; // when an atomic that followed a fence last changed the word
};

// What earlier dispatches left in the trails does no harm: it is older than this one.
void trails_prepare(Memory *memory, uint32_t grain)
{
    memory->grain = grain;
    if (!grain || memory->size / grain < memory->trail_count) return;
    free(memory->trails);
    memory->trail_count = memory->size / grain + 1;
    memory->trails = MEMORY_CHECK(calloc(memory->trail_count, sizeof *memory->trails));
}

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static size_t invocation_count(const Machine *machine)
{
    return (size_t)machine->groups[0] * machine->groups[1] * machine->groups[2] *
           machine->group_size;
}

// What is older than `began` belongs to an earlier dispatch, or in shared memory an earlier
// workgroup.
static bool ordered(const Machine *machine, uint32_t began, Access old, uint32_t invocation)
{
    if (old.time < began) return true;
    const Marks *const own = &machine->marks[invocation];
    const bool taken = own->known > old.time;
    if (taken && op_is_atomic(&machine->module->ops[old.op])) return true;
    const uint32_t other = old.who - machine->group * machine->group_size;
    if (other >= machine->group_size) {
        const uint32_t *const released = machine->released_far;
        return taken && released &&
               later(released[old.who],
                     released[invocation_count(machine) + old.who / machine->group_size]) >
                   old.time;
    }
    if (other == invocation || old.time < machine->met) return true;
    const Marks *const theirs = &machine->marks[other];
    if (taken && theirs->released > old.time) return true;
    return own->met_subgroup > old.time && theirs->met_subgroup > old.time &&
           other / machine->width == invocation / machine->width;
}

// An access that is ordered before the new one can go. Otherwise the two furthest apart stay.
static void remember(const Machine *machine, uint32_t began, Access pair[2], Access now,
                     uint32_t invocation)
{
    if (ordered(machine, began, pair[0], invocation)) {
        pair[0] = now;
        return;
    }
    const uint32_t first = machine->group * machine->group_size;
    const bool apart =
        pair[0].who - first >= machine->group_size || pair[1].who - first >= machine->group_size ||
        (pair[0].who - first) / machine->width != (pair[1].who - first) / machine->width;
    if (!apart || ordered(machine, began, pair[1], invocation)) pair[1] = now;
}

// An atomic that follows a fence hands on what came before the fence, and before the last barrier.
static void release(Machine *machine, Trail *trail, uint32_t invocation)
{
    Marks *const own = &machine->marks[invocation];
    if (!own->fenced && !machine->fenced_far) return;
    trail->released = ++machine->clock;
    own->released = own->fenced;
    if (!machine->fenced_far) return;
    const size_t count = invocation_count(machine);
    if (!machine->released_far)
        machine->released_far =
            MEMORY_CHECK(calloc(count + count / machine->group_size, sizeof(uint32_t)));
    machine->released_far[machine->group * machine->group_size + invocation] = own->fenced_far;
    machine->released_far[count + machine->group] = machine->met;
}

void access_check(Machine *machine, const Op *op, const Variable *variable, Memory *memory,
                  uint32_t offset, uint32_t bytes, uint32_t invocation)
{
    const bool writes = op_writes(op), atomic = op_is_atomic(op);
    const uint32_t began =
        memory == &machine->shared ? machine->group_began : machine->dispatch_began;
    const Access now = {machine->clock, machine->group * machine->group_size + invocation,
                        op->number};
    const uint32_t start = variable->offset + offset;
    for (uint32_t grain = start / memory->grain; grain * memory->grain < start + bytes; grain++) {
        Trail *const trail = &memory->trails[grain];
        const Access *const earlier[] = {&trail->write, trail->reads, trail->reads + 1,
                                         trail->atomics, trail->atomics + 1};
        for (uint32_t i = 0; i < (atomic ? 3 : LENGTH(earlier)); i++) {
            if (earlier[i]->time < began) continue;
            const Op *const other = &machine->module->ops[earlier[i]->op];
            if (!writes && !op_writes(other)) continue;
            const bool peek = atomic ? !op_writes(other) : op_is_atomic(other) && !writes;
            if ((peek && machine->settings->may_peek) ||
                ordered(machine, began, *earlier[i], invocation))
                continue;
            report_race(machine, variable, offset, (const Op *const[]){other, op},
                        (uint32_t[]){earlier[i]->who, now.who});
        }
        if (writes && !atomic) trail->write = now;
        else remember(machine, began, atomic ? trail->atomics : trail->reads, now, invocation);
        if (!atomic) continue;
        machine->marks[invocation].seen = later(machine->marks[invocation].seen, trail->released);
        if (writes) release(machine, trail, invocation);
    }
}

void fence_pass(Machine *machine, uint32_t invocation, uint64_t scope, uint64_t semantics)
{
    Marks *const own = &machine->marks[invocation];
    if (semantics & ACQUIRES) own->known = own->seen;
    if (!(semantics & RELEASES)) return;
    own->fenced = ++machine->clock;
    if (!(semantics & ORDERS_BINDINGS) || (scope != SCOPE_DEVICE && scope != SCOPE_QUEUE_FAMILY))
        return;
    own->fenced_far = own->fenced;
    machine->fenced_far = true;
}

// Those who meet learn what any of them has taken over.
static void marks_pool(Marks *pool, const Marks *own)
{
    pool->seen = later(pool->seen, own->seen);
    pool->known = later(pool->known, own->known);
}

void subgroup_meet(Machine *machine, const Runner *runner)
{
    Marks *const marks = machine->marks + runner->first, pool = {0};
    machine->clock++;
    EACH_LANE (&runner->lanes, l) marks_pool(&pool, &marks[l]);
    EACH_LANE (&runner->lanes, l) {
        marks_pool(&marks[l], &pool);
        marks[l].met_subgroup = machine->clock;
    }
}

void workgroup_meet(Machine *machine)
{
    Marks pool = {0};
    machine->met = ++machine->clock;
    for (uint32_t i = 0; i < machine->group_size; i++) marks_pool(&pool, &machine->marks[i]);
    for (uint32_t i = 0; i < machine->group_size; i++) marks_pool(&machine->marks[i], &pool);
}
