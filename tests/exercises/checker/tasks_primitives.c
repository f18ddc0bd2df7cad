// The cases and CPU references of stage 07's kernels. Their starters declare their own buffers and
// passes, so a case sets the constants that size those.
#include "case.h"

static uint32_t length_for(Case *c, uint32_t tiny, uint32_t middle, uint32_t large, uint32_t tile)
{
    const uint32_t length = size_for(c, tiny, middle, large);
    c->macros[0] = format("LENGTH=%u", length);
    c->macros[1] = format("TILE=%u", tile);
    c->about = format("LENGTH = %u, TILE = %u", length, tile);
    dispatch(c, 1, tile);
    return length;
}

static void subgroup_sum(Case *c)
{
    const uint32_t length = length_for(c, 8, 300, 1500, 128);
    const Word *const values = input(c, "values", UINTS, length, 0);
    Word *const sums = output(c, "sums", UINTS, divide_up(length, 128), 0);
    for (uint32_t i = 0; i < length; i++) sums[i / 128].u += values[i].u;
    c->budget[READS] = c->budget[ATOMICS] = 1;
    c->budget[SHARED_WRITES] = 128 / 32 + 1; // cost is counted with subgroups of 32
}

static void plain_scan(Case *c)
{
    const uint32_t length = length_for(c, 8, 140, 700, 128);
    const Word *const values = input(c, "values", UINTS, length, 0);
    Word *const before = output(c, "before", UINTS, length, 0);
    for (uint32_t i = 0; i < length; i++)
        before[i].u = i % 128 ? before[i - 1].u + values[i - 1].u : 0;
    c->budget[READS] = 1;
    c->budget[SHARED_USES] = 64;
}

static void long_scan(Case *c)
{
    const uint32_t tile = c->number == 0 ? 4 : 16 * c->number;
    const uint32_t length = length_for(c, 10, 150, 880, tile);
    const Word *const values = input(c, "values", UINTS, length, 0);
    Word *const before = output(c, "before", UINTS, length, 0);
    for (uint32_t i = 1; i < length; i++) before[i].u = before[i - 1].u + values[i - 1].u;
    scratch(c, divide_up(length, tile));
    c->budget[READS] = 2;
}

static void compact(Case *c)
{
    const uint32_t tile = c->number == 0 ? 4 : 16 * c->number;
    const uint32_t length = length_for(c, 10, 100, 700, tile);
    Word *const values = input(c, "values", UINTS, length, 0);
    values[0].u = 2 + 2 * random_below(4);
    values[1].u |= 1;
    values[length - 1].u |= 1;
    Word *const kept = output(c, "kept", UINTS, length, 0);
    Word *const count = output(c, "kept_count", UINTS, 1, 0);
    for (uint32_t i = 0; i < length; i++) kept[i].u = UNWRITTEN;
    for (uint32_t i = 0; i < length; i++)
        if (values[i].u % 2) kept[count->u++] = values[i];
    c->budget[READS] = 3 * divide_up(length, tile);
}

static void histogram(Case *c)
{
    const uint32_t length = length_for(c, 12, 600, 4000, 64);
    const Word *const values = input(c, "values", UINTS, length, 0);
    Word *const bins = counters(c, "bins", UINTS, 10);
    for (uint32_t i = 0; i < length; i++) bins[values[i].u % 10].u++;
    c->budget[READS] = divide_up(length, 4 * 64);
    c->budget[ATOMICS] = 10;
}

// Quarters add up exactly, in any order.
static void compare_swap(Case *c)
{
    const uint32_t length = length_for(c, 8, 70, 260, 64);
    Word *const weights = input(c, "weights", FLOATS, length, 0);
    Word *const totals = counters(c, "totals", FLOATS, 4);
    for (uint32_t i = 0; i < length; i++) {
        weights[i].f /= 4;
        totals[i % 4].f += weights[i].f;
    }
    c->may_peek = true;
}

static void indirect(Case *c)
{
    const uint32_t tile = c->number == 0 ? 4 : 64, length = length_for(c, 10, 300, 1000, tile);
    // The middle case fills its last workgroup exactly.
    const uint32_t odd = c->number == 1 ? 2 * tile : size_for(c, 5, 0, 400);
    Word *const values = input(c, "values", UINTS, length, 0);
    for (uint32_t i = 0, left = odd; i < length; i++) {
        const bool chosen = random_below(length - i) < left;
        values[i].u = (values[i].u | 1) + !chosen;
        left -= chosen;
    }
    Word *const after = in_place(c);
    for (uint32_t i = 0; i < length; i++)
        if (values[i].u % 2) after[i].u = 3 * values[i].u + 1;
    scratch(c, length);
    counters(c, "queued", UINTS, 1)->u = odd;
    Word *const groups = counters(c, "groups", UINTS, 4);
    groups[0].u = divide_up(odd, tile);
    groups[1].u = groups[2].u = 1;
    c->buffers[3].checked = 3; // the fourth word is free
    c->buffers[3].steers = true;
}

const Task PRIMITIVE_TASKS[] = {
    {"plain-scan", plain_scan}, {"subgroup-sum", subgroup_sum},
    {"long-scan", long_scan},   {"compact", compact},
    {"histogram", histogram},   {"compare-swap", compare_swap},
    {"indirect", indirect},     {0},
};
