// Reflection: the types, sizes and decorations of a module's ids.
#ifndef LAB_REFLECT_H
#define LAB_REFLECT_H

#include <stdbool.h>
#include <stdint.h>

#include "../base/bounds.h"
#include "spirv.h"

// What is known of one id. Types come before their uses, so one walk sizes them all.
typedef struct {
    Instruction type; // its declaration; for a pointer, that of what it points to
    char name[MAX_NAME_BYTES];
    double bytes, align; // doubles, because no product of array lengths can wrap one
    uint32_t value, set, binding, stride, last_member, last_offset;
    bool has_offsets;
    bool specialized, unknown; // it has a constant_id; only the driver can work out its value
    uint32_t spec_id;
    bool odd_width; // a constant that is not of 32 bits
    bool empty;     // an array that the constants have given no elements
} Id;

typedef struct {
    const Spirv *spirv;
    Id *ids;
    uint32_t count;
} Ids;

// An empty table, for reflect_note to fill. The caller frees `ids`.
Ids ids_create(const Spirv *spirv);

// An id that is out of range gives the entry of 0, which no module uses.
Id *id_at(const Ids *ids, uint32_t id);

// To the next multiple of the alignment.
double round_up(double bytes, double align);

// Finds what a module says about one member of a struct. All such notes come before the types.
bool member_note(const Spirv *spirv, uint32_t id, uint32_t index, uint32_t kind, uint32_t *value);

// The size of a block's member.
double member_bytes(const Ids *ids, const Instruction *block, uint32_t index);

// Notes what one instruction says about an id. Call it on each, in order.
void reflect_note(const Ids *ids, const Instruction *op);

#endif
