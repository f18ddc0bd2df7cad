#include "types.h"

#include <inttypes.h>

// No size may wrap around. Whatever reaches this one is refused when it is used.
static uint32_t capped(uint64_t size)
{
    return size < INT32_MAX ? (uint32_t)size : INT32_MAX;
}

static uint32_t aligned(uint32_t size, uint32_t align)
{
    return capped(((uint64_t)size + align - 1) / align * align);
}

Type type_scalar(uint32_t bits)
{
    return (Type){
        .scalars = 1, .bits = bits, .finest = bits / 8, .size = bits / 8, .align = bits / 8};
}

Type type_list(const Type *element, uint32_t count, uint32_t stride, bool is_vector)
{
    Type type = *element;
    type.kind = TYPE_LIST;
    type.element = element;
    type.count = count;
    type.depth++;
    type.stride = stride ? stride : aligned(element->size, element->align);
    type.scalars = capped((uint64_t)element->scalars * (count ? count : 1));
    type.size = capped((uint64_t)type.stride * (count ? count : 1));
    if (is_vector) type.align = element->finest * (count == 2 ? 2 : 4);
    return type;
}

void type_add_member(Type *type, Member *member, uint32_t offset)
{
    const Type *const part = member->type;
    if (type->count++ == 0)
        *type = (Type){TYPE_STRUCT, 1, .bits = part->bits, .finest = 8, .members = member};
    member->offset = offset == UINT32_MAX ? aligned(type->size, part->align) : offset;
    member->first = type->scalars;
    type->scalars = capped((uint64_t)type->scalars + part->scalars);
    const uint32_t end = capped((uint64_t)member->offset + part->size);
    if (end > type->size) type->size = end;
    if (part->align > type->align) type->align = part->align;
    if (part->finest < type->finest) type->finest = part->finest;
    if (part->depth >= type->depth) type->depth = part->depth + 1;
    if (part->refusal) type->refusal = part->refusal;
}

const Type *type_enter(const Type *type, uint32_t index, bool by_scalars, uint64_t *at)
{
    if (type->kind == TYPE_LIST) {
        *at += (uint64_t)index * (by_scalars ? type->element->scalars : type->stride);
        return type->element;
    }
    if (type->kind != TYPE_STRUCT || index >= type->count) return type;
    *at += by_scalars ? type->members[index].first : type->members[index].offset;
    return type->members[index].type;
}

uint32_t type_part(const Type *type, bool by_scalars, uint64_t *at)
{
    uint32_t index = 0;
    if (type->kind == TYPE_LIST)
        index = (uint32_t)(*at / (by_scalars ? type->element->scalars : type->stride));
    for (uint32_t i = 1; type->kind == TYPE_STRUCT && i < type->count; i++)
        if ((by_scalars ? type->members[i].first : type->members[i].offset) <= *at) index = i;
    uint64_t start = 0;
    type_enter(type, index, by_scalars, &start);
    *at -= start;
    return index;
}

uint64_t type_leaf(const Type *type, uint32_t n, uint32_t *bytes)
{
    uint64_t offset = 0, rest = n;
    while (type->depth) type = type_enter(type, type_part(type, true, &rest), false, &offset);
    *bytes = type->finest;
    return offset;
}

void type_name_part(const Type *type, int64_t index, Text *path)
{
    if (type->kind == TYPE_STRUCT && index >= 0 && index < type->count)
        text_add(path, "%s%s", path->size ? "." : "", type->members[index].name);
    else text_add(path, "[%" PRId64 "]", index);
}
