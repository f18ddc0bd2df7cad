// A module's types. The interpreter sees a value as a flat run of scalars, and a type says where
// each of them lies in memory.
#ifndef LAB_TYPES_H
#define LAB_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "../base/text.h"

typedef struct Type Type;

typedef struct {
    const Type *type;
    const char *name;
    uint32_t offset, first; // where it begins: in bytes, and in scalars
} Member;

struct Type {
    enum { TYPE_SCALAR, TYPE_LIST, TYPE_STRUCT, TYPE_POINTER } kind; // a vector is a list too
    uint32_t count;               // of elements or members; 0 for an array that fills its buffer
    uint32_t scalars, bits;       // how many in all, and the width of the first
    uint32_t finest;              // the bytes of the smallest
    uint32_t size, align, stride; // in bytes
    uint32_t depth;
    uint32_t storage;    // a pointer's storage class
    const Type *element; // or what a pointer points to
    const Member *members;
    const char *refusal; // what it is, if the interpreter cannot run it
};

Type type_scalar(uint32_t bits);

// With a stride of 0 the elements lie as std430 has them.
Type type_list(const Type *element, uint32_t count, uint32_t stride, bool is_vector);

// Adds a member, of which the caller has set the type and the name. UINT32_MAX is the next offset
// that std430 allows.
void type_add_member(Type *type, Member *member, uint32_t offset);

// Steps into an element or a member, and moves `at` on, by scalars or by bytes.
const Type *type_enter(const Type *type, uint32_t index, bool by_scalars, uint64_t *at);

// The element or member that holds a place, which becomes a place within that.
uint32_t type_part(const Type *type, bool by_scalars, uint64_t *at);

// Where a value's nth scalar lies, and its size in bytes.
uint64_t type_leaf(const Type *type, uint32_t n, uint32_t *bytes);

// Appends a step of a path, such as "[3]" or ".mass".
void type_name_part(const Type *type, int64_t index, Text *path);

#endif
