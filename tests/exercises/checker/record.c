// Sorting the record, and naming what is in it.
#include "record.h"

static int by_key(const void *left, const void *right)
{
    const Keyed *const a = left, *const b = right;
    for (size_t i = 0; i < LENGTH(a->key); i++)
        if (a->key[i] != b->key[i]) return order(a->key[i], b->key[i]);
    return (a->event > b->event) - (a->event < b->event);
}

void keyed_sort(Keyed *list, uint32_t count)
{
    qsort(list, count, sizeof *list, by_key);
}

uint32_t keyed_end(const Keyed *list, uint32_t count, uint32_t first, size_t parts)
{
    uint32_t end = first + 1;
    while (end < count && memcmp(list[end].key, list[first].key, parts * sizeof(uint32_t)) == 0)
        end++;
    return end;
}

const char *who(const Run *run, const Event *event)
{
    const uint32_t *const size = run->record->group_size;
    if (size[1] == 1) return format("invocation %u of workgroup %u", event->lane, event->group);
    return format("invocation (%u, %u) of workgroup (%u, %u)", event->lane % size[0],
                  event->lane / size[0], event->group & 0xFFFF, event->group >> 16);
}

const char *what(const Run *run, const Event *event)
{
    const Array *const array = site_of(run, event)->array;
    const uint32_t width = run->c->threads[0], at = event->element;
    if (array->space == IMAGE) return format("texel (%u, %u)", at % width, at / width);
    if (array->dimensions == 0) return format("`%s`", array->name);
    if (array->dimensions == 1) return format("%s[%u]", array->name, at);
    return format("element %u of `%s`, counted row by row", at, array->name);
}
