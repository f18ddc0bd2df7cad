// Reading a module's names, types, constants and variables.
#include <string.h>

#include "../shader/reflect.h"
#include "numbers.h"
#include "reader.h"

enum { MAX_TYPE_DEPTH = 64, MAX_SHARED = 1 << 20 };

// The string that begins at an operand.
static const char *string_at(const Instruction *in, uint32_t operand)
{
    const bool whole = operand < in->operand_count &&
                       memchr(in->operands + operand, 0, 4 * (size_t)(in->operand_count - operand));
    return whole ? (const char *)(in->operands + operand) : "";
}

static const char *member_name(const Spirv *spirv, uint32_t id, uint32_t index)
{
    Instruction in;
    for (size_t at = FIRST_INSTRUCTION; spirv_next(spirv, &at, &in) && in.opcode != OP_DECORATE;)
        if (in.opcode == OP_MEMBER_NAME && in.member.id == id && in.member.index == index)
            return string_at(&in, 2);
    return "";
}

static const Type *type_keep(Reader *reader, Type type)
{
    if (type.depth > MAX_TYPE_DEPTH) refuse(reader, "types that nest more than 64 deep");
    return memcpy(reader_allocate(reader, 1, sizeof type), &type, sizeof type);
}

// A block says how its matrices lie, so each such member gets a type of its own.
static const Type *matrices_laid(Reader *reader, const Type *type, uint32_t stride, bool row_major)
{
    if (type->kind != TYPE_LIST || type->depth < 2) return type;
    Type laid = *type;
    if (type->depth > 2) {
        laid.element = matrices_laid(reader, type->element, stride, row_major);
    } else if (row_major && stride && type->element->kind == TYPE_LIST) {
        const Type *const column = type->element;
        laid.element = type_keep(reader, type_list(column->element, column->count, stride, true));
        laid.stride = column->finest;
        laid.size = laid.element->size;
    } else {
        laid = type_list(type->element, type->count, stride, false);
    }
    return type_keep(reader, laid);
}

static Type struct_read(Reader *reader, const Instruction *in)
{
    const Spirv *const spirv = &reader->module->spirv;
    const uint32_t id = in->first[0];
    Member *const members = reader_allocate(reader, in->operand_count, sizeof *members);
    Type type = type_scalar(32);
    for (uint32_t i = 0; i + 1 < in->operand_count && !reader->refusal; i++) {
        uint32_t offset, stride, unused;
        members[i] =
            (Member){declared_type(reader, in->operands[i + 1]), .name = member_name(spirv, id, i)};
        if (member_note(spirv, id, i, MATRIX_STRIDE, &stride))
            members[i].type = matrices_laid(reader, members[i].type, stride,
                                            member_note(spirv, id, i, ROW_MAJOR, &unused));
        type_add_member(&type, &members[i],
                        member_note(spirv, id, i, OFFSET, &offset) ? offset : UINT32_MAX);
    }
    return type;
}

static Type list_read(Reader *reader, const Instruction *in)
{
    const Type *const element = declared_type(reader, in->composite.element);
    const uint32_t count = in->opcode == OP_TYPE_ARRAY ? constant_of(reader, in->composite.count)
                                                       : in->composite.count;
    Type type = type_list(element, count, entry_of(reader, in->first[0])->stride,
                          in->opcode == OP_TYPE_VECTOR);
    if (!count && in->opcode != OP_TYPE_RUNTIME_ARRAY) type.refusal = "an array of length 0";
    return type;
}

// Whatever is no number, list or struct is one opaque scalar.
static bool type_read(Reader *reader, const Instruction *in)
{
    Type type = type_scalar(32);
    const uint32_t bits = in->number.bits;
    switch (in->opcode) {
    case OP_TYPE_VOID:
    case OP_TYPE_BOOL:
    case OP_TYPE_IMAGE:
    case OP_TYPE_FUNCTION: break;
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
        if (bits == 8 || bits == 16 || bits == 32 || bits == 64) type = type_scalar(bits);
        else refuse(reader, NULL);
        break;
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX:
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY: type = list_read(reader, in); break;
    case OP_TYPE_STRUCT: type = struct_read(reader, in); break;
    case OP_TYPE_SAMPLER:
    case OP_TYPE_SAMPLED_IMAGE: type.refusal = "a sampler"; break;
    case OP_TYPE_COOPERATIVE_KHR:
    case OP_TYPE_COOPERATIVE_NV: type.refusal = "a cooperative matrix"; break;
    case OP_TYPE_FORWARD_POINTER:
    case OP_TYPE_POINTER:
        if (in->pointer.storage == AT_ADDRESS) type.refusal = "a device address";
        else type.kind = TYPE_POINTER;
        if (!type.refusal) type.element = declared_type(reader, in->pointer.type);
        type.storage = in->pointer.storage;
        break;
    default: return false;
    }
    entry_of(reader, in->first[0])->declared = type_keep(reader, type);
    return true;
}

static void variable_read(Reader *reader, const Instruction *in)
{
    Module *const module = reader->module;
    Entry *const entry = value_define(reader, in->variable.type, in->variable.id, true);
    const Type *const type = entry->pointee;
    entry->variable = module->variable_count++;
    Variable *const variable = &module->variables[entry->variable];
    *variable = (Variable){entry->name, type, in->variable.storage, entry->binding % MAX_BINDINGS,
                           .built_in = entry->built_in};
    Op *const op = op_add(reader, OP_VARIABLE, UNIT_MEMORY, 0);
    op->result = entry->value;
    op->variable = entry->variable;
    if (is_own(variable->storage)) variable->cells = slots_take(reader, type->scalars, type->bits);
    if (in->operand_count > 3) op->args[op->arg_count++] = value_entry(reader, in->first[3])->value;
    if (variable->storage != IN_SHARED) return;
    variable->zeroed = op->arg_count;
    variable->offset = module->shared_bytes;
    if (type->size > MAX_SHARED - module->shared_bytes)
        refuse(reader, "more than 1 MiB of shared memory");
    else module->shared_bytes += (type->size + 7) / 8 * 8;
}

static void constant_read(Reader *reader, const Instruction *in)
{
    const Entry *const entry = value_define(reader, in->constant.type, in->constant.id, true);
    uint64_t bits = in->opcode == OP_CONSTANT_TRUE || in->opcode == OP_SPEC_CONSTANT_TRUE;
    if (in->opcode == OP_CONSTANT || in->opcode == OP_SPEC_CONSTANT)
        bits = ((uint64_t)in->first[3] << 32 | in->first[2]) & low_bits(entry->value.bits);
    if (!reader->in_code) reader->module->constants[entry->value.slot].bits = bits;
}

bool declaration_read(Reader *reader, const Instruction *in)
{
    switch (in->opcode) {
    case OP_NAME: entry_of(reader, in->name.id)->name = string_at(in, 1); break;
    case OP_EXT_INST_IMPORT:
        entry_of(reader, in->name.id)->is_glsl = !strcmp(string_at(in, 1), "GLSL.std.450");
        break;
    case OP_DECORATE: {
        Entry *const entry = entry_of(reader, in->decoration.id);
        if (in->decoration.kind == BINDING) entry->binding = in->decoration.value;
        if (in->decoration.kind == BUILT_IN) entry->built_in = in->decoration.value;
        if (in->decoration.kind == ARRAY_STRIDE) entry->stride = in->decoration.value;
        break;
    }
    case OP_UNDEF:
    case OP_CONSTANT_NULL:
    case OP_CONSTANT_TRUE:
    case OP_CONSTANT_FALSE:
    case OP_CONSTANT:
    case OP_SPEC_CONSTANT_TRUE:
    case OP_SPEC_CONSTANT_FALSE:
    case OP_SPEC_CONSTANT: constant_read(reader, in); break;
    case OP_VARIABLE: variable_read(reader, in); break;
    default: return type_read(reader, in);
    }
    return true;
}
