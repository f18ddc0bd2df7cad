// The pieces that tasks build their cases from.
#include "case.h"

static uint64_t state;

void random_seed(uint64_t seed)
{
    state = seed;
}

// SplitMix64.
static uint32_t random_word(void)
{
    uint64_t bits = state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

uint32_t random_below(uint32_t limit)
{
    return (uint32_t)((uint64_t)random_word() * limit >> 32);
}

float random_between(float low, float high)
{
    return low + (high - low) * (float)random_below(1 << 24) / (1 << 24);
}

uint32_t size_for(const Case *c, uint32_t tiny, uint32_t middle, uint32_t large)
{
    const uint32_t least = c->number == 1 ? middle : large;
    return c->number == 0 ? tiny : (least + random_below(least / 8 + 1)) | 1;
}

void dispatch(Case *c, uint32_t threads, uint32_t group)
{
    c->threads[0] = threads;
    c->group[0] = group;
    c->threads[1] = c->group[1] = 1;
}

static Buffer *add(Case *c, const char *name, Type type, uint32_t count, uint32_t width)
{
    Buffer *const buffer = &c->buffers[c->buffer_count++];
    *buffer = (Buffer){.name = name, .type = type, .count = count, .width = width};
    buffer->start = allocate(count, sizeof(Word));
    buffer->expected = allocate(count, sizeof(Word));
    for (uint32_t i = 0; i < count; i++) buffer->start[i].u = UNWRITTEN;
    return buffer;
}

Word *input(Case *c, const char *name, Type type, uint32_t count, uint32_t width)
{
    Buffer *const buffer = add(c, name, type, count, width);
    buffer->shown = true;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = 1 + random_below(c->number == 0 ? 9 : 99);
        buffer->start[i] = type == FLOATS ? (Word){.f = (float)value} : (Word){.u = value};
    }
    return buffer->start;
}

Word *output(Case *c, const char *name, Type type, uint32_t count, uint32_t width)
{
    Buffer *const buffer = add(c, name, type, count, width);
    buffer->checked = count;
    return buffer->expected;
}

Word *counters(Case *c, const char *name, Type type, uint32_t count)
{
    Word *const expected = output(c, name, type, count, 0);
    memset(c->buffers[c->buffer_count - 1].start, 0, count * sizeof(Word));
    return expected;
}

void scratch(Case *c, uint32_t count)
{
    add(c, "", UINTS, count, 0);
}

Word *in_place(Case *c)
{
    Buffer *const buffer = &c->buffers[c->buffer_count - 1];
    buffer->checked = buffer->count;
    return memcpy(buffer->expected, buffer->start, buffer->count * sizeof(Word));
}
