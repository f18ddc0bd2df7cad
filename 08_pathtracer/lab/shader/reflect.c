#include "reflect.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "../../../common/check.h"
#include "shadertoy.h"

Ids ids_create(const Spirv *spirv)
{
    const uint32_t count = spirv->words[ID_COUNT];
    return (Ids){spirv, MEMORY_CHECK(calloc(count + 1, sizeof(Id))), count};
}

Id *id_at(const Ids *ids, uint32_t id)
{
    return &ids->ids[id < ids->count ? id : 0];
}

double round_up(double bytes, double align)
{
    return align > 0 ? ceil(bytes / align) * align : bytes;
}

bool member_note(const Spirv *spirv, uint32_t id, uint32_t index, uint32_t kind, uint32_t *value)
{
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION;
         spirv_next(spirv, &at, &op) && op.opcode != OP_TYPE_STRUCT;) {
        *value = op.member.value;
        if (op.opcode == OP_MEMBER_DECORATE && op.member.id == id && op.member.index == index &&
            op.member.kind == kind)
            return true;
    }
    return false;
}

// A matrix's size depends on the block that holds it, which states how far apart its vectors lie.
double member_bytes(const Ids *ids, const Instruction *block, uint32_t index)
{
    const Id *const member = id_at(ids, block->operands[index + 1]);
    const uint32_t id = block->composite.id;
    uint32_t stride, unused;
    if (member->type.opcode != OP_TYPE_MATRIX ||
        !member_note(ids->spirv, id, index, MATRIX_STRIDE, &stride))
        return member->bytes;
    const bool by_rows = member_note(ids->spirv, id, index, ROW_MAJOR, &unused);
    const Id *const counted = by_rows ? id_at(ids, member->type.composite.element) : member;
    return (double)stride * counted->type.composite.count;
}

// Sizes a type. Blocks state their offsets and strides; shared memory follows the std430 rules.
static void reflect_type(const Ids *ids, const Instruction *op)
{
    Id *const self = id_at(ids, op->composite.id);
    const Id element = *id_at(ids, op->composite.element);
    const uint32_t count = op->composite.count;
    const double stride = self->stride ? self->stride : round_up(element.bytes, element.align);
    self->type = *op;
    self->align = element.align;
    switch (op->opcode) {
    case OP_TYPE_BOOL: self->bytes = self->align = 4; break;
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT: self->bytes = self->align = op->number.bits / 8.0; break;
    case OP_TYPE_VECTOR:
        self->bytes = element.bytes * count;
        self->align = element.bytes * (count == 2 ? 2 : 4); // a vec3 aligns like a vec4
        break;
    case OP_TYPE_MATRIX: self->bytes = stride * count; break;
    case OP_TYPE_ARRAY: // a length that only the driver works out reads as 0
        self->bytes = id_at(ids, count)->value ? stride * id_at(ids, count)->value : NAN;
        if (id_at(ids, count)->unknown) self->bytes = NAN;
        else self->empty = element.empty || !id_at(ids, count)->value;
        break;
    case OP_TYPE_STRUCT:
        for (uint32_t i = 0; i + 1 < op->operand_count; i++) {
            const Id member = *id_at(ids, op->operands[i + 1]);
            if (!self->has_offsets)
                self->bytes = round_up(self->bytes, member.align) + member.bytes;
            else if (i == self->last_member)
                self->bytes = self->last_offset + member_bytes(ids, op, i);
            self->align = fmax(self->align, member.align);
        }
        if (!self->has_offsets) self->bytes = round_up(self->bytes, self->align);
        break;
    case OP_TYPE_POINTER: // a device address is a value, of 64 bits
        if (op->pointer.storage == AT_ADDRESS) self->bytes = self->align = 8;
        else *self = *id_at(ids, op->pointer.type);
        break;
    default: break;
    }
}

static bool is_foldable(const Id *constant)
{
    return !constant->unknown && !constant->odd_width;
}

// Works out an operation on specialization constants, since an array's length may be one. The
// opcode says whether the numbers are signed. It returns false for what it does not know.
static bool constant_fold(const Ids *ids, const Instruction *op, uint32_t *value)
{
    enum { EXTRACT = 81 };
    const uint32_t opcode = op->operation.opcode;
    const Id *left = id_at(ids, op->operation.left);
    if (opcode == EXTRACT) left = id_at(ids, left->type.vector.parts[op->operation.right % 4]);
    const Id *const right = id_at(ids, opcode == EXTRACT ? 0 : op->operation.right),
                    *const third = id_at(ids, op->operation.third);
    const uint32_t a = left->value, b = right->value, divisor = b ? b : 1;
    // The same bits as signed numbers, held wide enough that no quotient overflows.
    const int64_t x = (int32_t)a, y = (int32_t)b, by = (int32_t)divisor;
    const int64_t results[][2] = {
        {EXTRACT, a},       {126, -x},
        {128, x + y},       {130, x - y},
        {132, x * y},       {134, a / divisor},
        {135, x / by},      {137, a % divisor},
        {138, x % by},      {139, (x % by + by) % by}, // with the divisor's sign
        {164, !a == !b},    {165, !a != !b},
        {166, a || b},      {167, a && b},
        {168, !a},          {169, a ? b : third->value},
        {170, a == b},      {171, a != b},
        {172, a > b},       {173, x > y},
        {174, a >= b},      {175, x >= y},
        {176, a < b},       {177, x < y},
        {178, a <= b},      {179, x <= y},
        {194, a >> b % 32}, {195, x < 0 ? ~(~a >> b % 32) : a >> b % 32},
        {196, a << b % 32}, {197, a | b},
        {198, a ^ b},       {199, a & b},
        {200, ~a},
    };
    for (uint32_t i = 0; i < LENGTH(results); i++) {
        *value = (uint32_t)results[i][1];
        if (opcode == results[i][0])
            return is_foldable(left) && is_foldable(right) && is_foldable(third);
    }
    return false;
}

void reflect_note(const Ids *ids, const Instruction *op)
{
    Id *const self = id_at(ids, op->decoration.id);
    if (op->opcode >= OP_TYPE_BOOL && op->opcode <= OP_TYPE_POINTER) reflect_type(ids, op);
    if (op->opcode == OP_CONSTANT || op->opcode == OP_SPEC_CONSTANT) {
        id_at(ids, op->constant.id)->value = op->constant.value;
        id_at(ids, op->constant.id)->odd_width = id_at(ids, op->constant.type)->bytes != 4;
    }
    if (op->opcode == OP_NAME) memcpy(self->name, op->name.text, sizeof op->name.text);
    if (op->opcode == OP_NAME) prefixes_strip(self->name);
    Id *const result = id_at(ids, op->constant.id);
    if (op->opcode == OP_SPEC_CONSTANT_COMPOSITE) result->type = *op;
    if (op->opcode == OP_SPEC_CONSTANT_OP)
        result->unknown = !constant_fold(ids, op, &result->value);
    if (op->opcode == OP_SPEC_CONSTANT_TRUE || op->opcode == OP_CONSTANT_TRUE) result->value = 1;
    if (op->opcode == OP_TYPE_FORWARD_POINTER) self->bytes = self->align = 8;
    if (op->opcode == OP_DECORATE) {
        if (op->decoration.kind == ARRAY_STRIDE) self->stride = op->decoration.value;
        if (op->decoration.kind == BINDING) self->binding = op->decoration.value;
        if (op->decoration.kind == DESCRIPTOR_SET) self->set = op->decoration.value;
        if (op->decoration.kind == SPEC_ID) self->spec_id = op->decoration.value;
        self->specialized |= op->decoration.kind == SPEC_ID;
    }
    if (op->opcode == OP_MEMBER_DECORATE && op->member.kind == OFFSET &&
        op->member.value >= self->last_offset) {
        self->has_offsets = true;
        self->last_member = op->member.index;
        self->last_offset = op->member.value;
    }
}
