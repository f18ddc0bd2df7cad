// Walking the instructions of a SPIR-V module.
#ifndef LAB_SPIRV_H
#define LAB_SPIRV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Drivers take a shader as SPIR-V, a binary form. The library shaderc makes it from GLSL.
typedef struct {
    uint32_t *words;
    size_t count;
} Spirv;

// A module is five words and then instructions. Each opens with its length and its opcode, and
// most define a numbered thing, an id, that later ones refer to.
enum {
    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_EXT_INST_IMPORT = 11,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT_TRUE = 41,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_SPEC_CONSTANT_OP = 52,
    OP_VARIABLE = 59,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_LOAD = 61,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_ATOMIC_LOAD = 227,
    OP_ATOMIC_STORE = 228,
    OP_EXECUTION_MODE_ID = 331,
    OP_ATOMIC_FLOAT_ADD = 6035,
};

enum { FIRST_INSTRUCTION = 5, LOCAL_SIZE = 17, LOCAL_SIZE_ID = 38 };

enum { ID_COUNT = 3 }; // the word of a module that says how many there are

enum { ROW_MAJOR = 4, ARRAY_STRIDE = 6, MATRIX_STRIDE = 7 };
enum { BINDING = 33, DESCRIPTOR_SET = 34, OFFSET = 35 };
enum { SPEC_ID = 1, AT_ADDRESS = 5349 };
enum {
    IN_IMAGE = 0,
    IN_UNIFORM = 2,
    IN_SHARED = 4,
    IN_GLOBAL = 6,
    IN_LOCAL = 7,
    IN_PUSH = 9,
    IN_BUFFER = 12
};

// The first operands are copied and padded with zeros, so that a short instruction is safe to read.
// Which member of the union names them depends on the opcode.
typedef struct {
    uint32_t opcode, operand_count;
    const uint32_t *operands;
    union {
        uint32_t first[9];
        struct {
            uint32_t entry_point, mode, size[3];
        } execution;
        struct {
            uint32_t type, id, value;
        } constant;
        uint32_t capability;
        struct {
            uint32_t id;
            char text[32];
        } name;
        struct {
            uint32_t id, kind, value;
        } decoration;
        struct {
            uint32_t id, index, kind, value;
        } member;
        struct {
            uint32_t id, bits, is_signed;
        } number;
        struct {
            uint32_t id, element, count;
        } composite; // an array's count is a constant's id
        struct {
            uint32_t id, texel, dimensions, depth, arrayed, multisampled, use, format;
        } image;
        struct {
            uint32_t id, storage, type;
        } pointer;
        struct {
            uint32_t type, id, storage;
        } variable;
        struct {
            uint32_t id, index;
            char text[28];
        } member_name;
        struct {
            uint32_t type, id, base, index;
        } chain; // a load has its pointer there too
        struct {
            uint32_t pointer;
        } store;
        struct {
            uint32_t file, line;
        } place;
        struct {
            uint32_t type, id, opcode, left, right, third;
        } operation;
        struct {
            uint32_t type, id, parts[4];
        } vector;
    };
} Instruction;

// Reads the instruction at word `at`, and steps over it. At the end it gives false.
bool spirv_next(const Spirv *spirv, size_t *at, Instruction *op);

// Whether an instruction is an atomic that both reads and writes. Its operands are a chain's.
bool spirv_updates_atomically(const Instruction *op);

// Takes out a module's declaration of a capability, if it has one.
void spirv_drop_capability(Spirv *spirv, uint32_t capability);

// The workgroup size that a shader declares.
void spirv_local_size(const Spirv *spirv, uint32_t size[3]);

#endif
