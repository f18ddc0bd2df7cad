#include "reader.h"

#include <stdlib.h>
#include <string.h>

#include "../../../common/check.h"

static const char MALFORMED[] = "malformed SPIR-V";
static const Type WORD = {.scalars = 1, .bits = 32, .finest = 4, .size = 4, .align = 4};

void refuse(Reader *reader, const char *what)
{
    if (!reader->refusal) reader->refusal = what ? what : MALFORMED;
}

// Each allocation opens with a pointer to the one before.
void *reader_allocate(const Reader *reader, size_t count, size_t size)
{
    void **const block = (void **)MEMORY_CHECK(calloc(1, sizeof *block + count * size));
    *block = reader->module->allocations;
    reader->module->allocations = (void *)block;
    return (void *)(block + 1);
}

Entry *entry_of(Reader *reader, uint32_t id)
{
    if (id >= reader->entry_count) refuse(reader, NULL);
    return &reader->entries[id < reader->entry_count ? id : 0];
}

const Type *declared_type(Reader *reader, uint32_t id)
{
    const Type *const type = entry_of(reader, id)->declared;
    if (!type) refuse(reader, NULL);
    return type ? type : &WORD;
}

const Entry *value_entry(Reader *reader, uint32_t id)
{
    static const Entry zero = {"", .type = &WORD, .pointee = &WORD, .value = {0, 1, 32}};
    const Entry *const entry = entry_of(reader, id);
    if (!entry->type) refuse(reader, NULL);
    else if (entry->pointee->refusal && reader->in_code) refuse(reader, entry->pointee->refusal);
    return entry->type ? entry : &zero;
}

uint32_t constant_of(Reader *reader, uint32_t id)
{
    const uint32_t slot = value_entry(reader, id)->value.slot;
    return slot < reader->module->constant_count ? (uint32_t)reader->module->constants[slot].bits
                                                 : 0;
}

// Until the code begins, the slots have one cell each, in which constants are worked out.
Value slots_take(Reader *reader, uint32_t count, uint32_t bits)
{
    Module *const module = reader->module;
    const uint32_t first = module->slot_count;
    if (count > MAX_SLOTS - first) {
        refuse(reader, "more than 524,288 scalars in an invocation's variables and values");
        return (Value){0, 1, 32};
    }
    module->slot_count += count;
    if (!reader->in_code) {
        module->constant_count = module->slot_count;
        memset(module->constants + first, 0, count * sizeof(Cell));
    }
    return (Value){first, count, bits};
}

Entry *value_define(Reader *reader, uint32_t type, uint32_t id, bool with_slots)
{
    Entry *const entry = entry_of(reader, id);
    if (entry->type) refuse(reader, NULL);
    entry->type = declared_type(reader, type);
    entry->pointee = entry->type->kind == TYPE_POINTER ? entry->type->element : entry->type;
    if (entry->type->refusal && reader->in_code) refuse(reader, entry->type->refusal);
    if (!entry->name) entry->name = "";
    entry->op = reader->module->op_count;
    entry->value = with_slots ? slots_take(reader, entry->type->scalars, entry->type->bits)
                              : (Value){0, 1, 32};
    return entry;
}

// Slot 0 always holds a zero, and stands for the arguments that an operation lacks.
Op *op_add(Reader *reader, uint32_t code, Unit unit, uint32_t room_for_args)
{
    Module *const module = reader->module;
    Op *const op = &module->ops[module->op_count];
    *op = (Op){code, module->op_count++, reader->line, unit, {0, 0, 32}, .name = "", .type = &WORD};
    op->args = reader_allocate(reader, room_for_args + 4, sizeof *op->args);
    for (uint32_t i = 0; i < room_for_args + 4; i++) op->args[i] = (Value){0, 1, 32};
    return op;
}
