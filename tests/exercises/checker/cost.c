// Counts accesses, memory transactions and bank conflicts, and prints them beside the budget.
#include "cost.h"

enum { SHOWN = 12 };

static const char *const NAMES[MEASURES] = {
    [READS] = "buffer reads an invocation",          [WRITES] = "buffer writes an invocation",
    [BLOCKS] = "transactions for 32 neighbours",     [BANKS] = "turns at one bank (1: no conflict)",
    [SHARED_USES] = "shared accesses an invocation", [SHARED_WRITES] = "shared writes a workgroup",
    [ATOMICS] = "buffer atomics a workgroup",
};

static uint32_t word_of(const Run *run, const Event *event)
{
    return event->element * site_of(run, event)->array->words;
}

static void tally(const Site *site, uint32_t totals[MEASURES])
{
    const bool reads = site->action == READ || site->action == UPDATE;
    const bool writes = site->action == WRITE || site->action == UPDATE;
    if (site->array->space == SHARED) {
        totals[SHARED_USES] += site->action == UPDATE ? 2 : 1;
        totals[SHARED_WRITES] += site->action != READ;
    } else {
        totals[READS] += reads;
        totals[WRITES] += writes;
        totals[ATOMICS] += site->action == ATOMIC;
    }
}

// Tallies each stretch whose keys agree in `parts` parts: 2 is a workgroup, 3 an invocation.
static void keep_worst(const Run *run, const Keyed *list, uint32_t count, size_t parts, Cost *cost)
{
    for (uint32_t first = 0, end; first < count; first = end) {
        end = keyed_end(list, count, first, parts);
        uint32_t totals[MEASURES] = {0};
        for (uint32_t i = first; i < end; i++) tally(site_of(run, list[i].event), totals);
        for (Measure m = 0; m < MEASURES; m++) {
            const bool for_workgroup = m == SHARED_WRITES || m == ATOMICS;
            if (for_workgroup == (parts == 2) && totals[m] > cost->worst[m])
                cost->worst[m] = totals[m];
        }
    }
}

// For a buffer, the different blocks. For shared memory, the most different words in one bank:
// invocations that read the same word are served together, and wide elements in several goes.
static uint32_t request_cost(const Run *run, Request request)
{
    const Array *const array = site_of(run, request.accesses->event)->array;
    const bool shared = array->space == SHARED;
    uint32_t units[NEIGHBOURS], in_bank[BANK_COUNT] = {0}, distinct = 0, most = 0;
    for (uint32_t i = 0; i < request.count; i++) {
        const uint32_t word = word_of(run, request.accesses[i].event);
        units[distinct] = shared ? word : word / BLOCK_WORDS;
        uint32_t seen = 0;
        while (units[seen] != units[distinct]) seen++;
        if (seen < distinct) continue;
        distinct++;
        if (++in_bank[word % BANK_COUNT] > most) most = in_bank[word % BANK_COUNT];
    }
    return shared ? divide_up(most, array->words) : distinct;
}

// `list` comes sorted by invocation, barrier and site, and is sorted again into requests.
static void keep_worst_requests(const Run *run, Keyed *list, uint32_t count, Cost *cost)
{
    for (uint32_t first = 0, end; first < count; first = end) {
        end = keyed_end(list, count, first, 5);
        for (uint32_t i = first; i < end; i++) {
            const Event *const e = list[i].event;
            const uint32_t place = (uint32_t)e->barriers << 16 | e->site;
            list[i] = (Keyed){
                {e->dispatch, e->group, e->lane / NEIGHBOURS, place, i - first, e->lane}, e};
        }
    }
    keyed_sort(list, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = keyed_end(list, count, first, 5);
        const Request request = {list + first, end - first};
        const Space space = site_of(run, list[first].event)->array->space;
        const Measure measure = space == SHARED ? BANKS : BLOCKS;
        const uint32_t price = request_cost(run, request);
        if (price <= cost->worst[measure]) continue;
        cost->worst[measure] = price;
        *(space == SHARED ? &cost->for_banks : &cost->for_blocks) = request;
    }
}

Cost cost_measure(const Run *run)
{
    const Record *const record = run->record;
    Keyed *const list = allocate(record->event_count, sizeof *list);
    uint32_t count = 0;
    for (const Event *e = record->events; e < record->events + record->event_count; e++)
        if (is_access(site_of(run, e)))
            list[count++] = (Keyed){{e->dispatch, e->group, e->lane, e->barriers, e->site}, e};
    keyed_sort(list, count);
    Cost cost = {0};
    memcpy(cost.budget, run->c->budget, sizeof cost.budget);
    if (run->c->write_a_subgroup) cost.budget[SHARED_WRITES] += record->subgroups;
    keep_worst(run, list, count, 2, &cost);
    keep_worst(run, list, count, 3, &cost);
    keep_worst_requests(run, list, count, &cost);
    return cost;
}

static bool over(const Cost *cost, Measure measure)
{
    return cost->budget[measure] && cost->worst[measure] > cost->budget[measure];
}

bool cost_within_budget(const Cost *cost)
{
    for (Measure m = 0; m < MEASURES; m++)
        if (over(cost, m)) return false;
    return true;
}

static void print_request(const Run *run, Request request)
{
    const Site *const site = site_of(run, request.accesses->event);
    const bool shared = site->array->space == SHARED;
    const char *const labels[] = {"invocation", "word", shared ? "bank" : "block"};
    printf("%s:%u: in one step, neighbours touch these words of `%s`:\n", run->answer->path,
           site->line, site->array->name);
    for (size_t row = 0; row < LENGTH(labels); row++) {
        printf("  %-10s", labels[row]);
        for (uint32_t i = 0; i < smaller(request.count, SHOWN); i++) {
            const Event *const event = request.accesses[i].event;
            const uint32_t word = word_of(run, event);
            const uint32_t values[] = {event->lane, word,
                                       shared ? word % BANK_COUNT : word / BLOCK_WORDS};
            printf(" %5u", values[row]);
        }
        puts(request.count > SHOWN ? " ..." : "");
    }
}

void cost_print(const Run *run, const Cost *cost)
{
    printf("  %-36s %6s %6s\n", "cost, at its worst", "yours", "budget");
    for (Measure m = 0; m < MEASURES; m++) {
        if (!cost->budget[m] && (m > BANKS || !cost->worst[m])) continue;
        printf("  %-36s %6u %6s%s\n", NAMES[m], cost->worst[m],
               cost->budget[m] ? format("%u", cost->budget[m]) : "-",
               over(cost, m) ? "  <- over" : "");
    }
    if (over(cost, READS) || over(cost, WRITES) || over(cost, SHARED_WRITES))
        puts("  An access counts each time, even to the same element. A local variable is free.");
    if (over(cost, BLOCKS)) print_request(run, cost->for_blocks);
    if (over(cost, BANKS)) print_request(run, cost->for_banks);
}
