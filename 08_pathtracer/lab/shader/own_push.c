// A module states the name, the type and the offset of each member of its push block. That is all
// that it takes to put a number where a shader that was written for another host looks for it.
#include "own_push.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "../../../common/check.h"
#include "../base/text.h"
#include "reflect.h"

// A part of the block, which a name such as `lights[2].colour.x` narrows step by step.
typedef struct {
    const Id *type;
    uint64_t offset;
    uint32_t matrix_stride;
    bool by_rows; // it is a row-major matrix, or a column of one
} Part;

// The name that an instruction gives to a member of this struct, or NULL.
static const char *member_named(const Instruction *op, const Id *block)
{
    const bool names = op->opcode == OP_MEMBER_NAME && op->operand_count > 2 &&
                       op->member_name.id == block->type.composite.id &&
                       op->member_name.index + 1 < block->type.operand_count;
    const char *const text = names ? (const char *)&op->operands[2] : NULL;
    return names && memchr(text, 0, 4 * ((size_t)op->operand_count - 2)) ? text : NULL;
}

// Steps into the member whose name opens the text.
static bool member_enter(const Ids *ids, const char *text, Part *part)
{
    const Instruction *const block = &part->type->type;
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION; spirv_next(ids->spirv, &at, &op);) {
        const char *const name = member_named(&op, part->type);
        if (!name || !is_word(text, name)) continue;
        const uint32_t id = block->composite.id, index = op.member_name.index;
        uint32_t offset, unused;
        if (!member_note(ids->spirv, id, index, OFFSET, &offset)) return false;
        part->offset += offset;
        part->by_rows = member_note(ids->spirv, id, index, ROW_MAJOR, &unused);
        if (!member_note(ids->spirv, id, index, MATRIX_STRIDE, &part->matrix_stride))
            part->by_rows = false;
        part->type = id_at(ids, block->operands[index + 1]);
        return true;
    }
    return false;
}

// Steps into an array's element, a matrix's column or a vector's component.
static bool element_enter(const Ids *ids, uint64_t index, Part *part)
{
    const Instruction *const type = &part->type->type;
    const Id *const element = id_at(ids, type->composite.element);
    uint32_t count = type->composite.count, stride;
    switch (type->opcode) {
    case OP_TYPE_ARRAY:
        count = id_at(ids, count)->value;
        stride = part->type->stride;
        break;
    case OP_TYPE_MATRIX: stride = part->by_rows ? 4 : part->matrix_stride; break;
    case OP_TYPE_VECTOR:
        stride = part->by_rows ? part->matrix_stride : (uint32_t)element->bytes;
        break;
    default: return false;
    }
    part->offset += index * stride;
    part->type = element;
    return index < count;
}

// Follows the NAME of a NAME=VALUE from the block down, as GLSL would.
static bool part_find(const Ids *ids, const Id *block, const char *text, Part *part)
{
    static const char COMPONENTS[] = "xyzwrgba";
    *part = (Part){.type = block};
    if (!member_enter(ids, text, part)) return false;
    for (text += name_length(text); *text != '=';) {
        const uint32_t opcode = part->type->type.opcode;
        if (*text == '[') {
            const size_t digits = strspn(++text, "0123456789");
            if (digits == 0 || text[digits] != ']') return false;
            if (!element_enter(ids, strtoull(text, NULL, 10), part)) return false;
            text += digits + 1;
            continue;
        }
        if (*text++ != '.') return false;
        const char *const component = name_length(text) == 1 ? strchr(COMPONENTS, *text) : NULL;
        if (opcode == OP_TYPE_VECTOR && component)
            return text[1] == '=' &&
                   element_enter(ids, (uint64_t)(component - COMPONENTS) % 4, part);
        if (opcode != OP_TYPE_STRUCT || !member_enter(ids, text, part)) return false;
        text += name_length(text);
    }
    return true;
}

// Writes the VALUE of a NAME=VALUE into the block, in the type of its part.
static bool part_set(const Part *part, const char *given, Push *block)
{
    const Instruction *const type = &part->type->type;
    const bool is_float = type->opcode == OP_TYPE_FLOAT;
    if (!is_float && type->opcode != OP_TYPE_INT && type->opcode != OP_TYPE_POINTER)
        return REFUSE(
            "--push %s: that is several numbers; set each, as NAME.x, NAME[0] or "
            "NAME.member",
            given);
    if (part->type->bytes != 4 || part->offset + 4 > sizeof *block)
        return REFUSE("--push %s: that member is not a number of 32 bits", given);
    const char *const value = strchr(given, '=') + 1;
    char *end;
    if (is_float) {
        const float real = strtof(value, &end);
        memcpy((char *)block + part->offset, &real, sizeof real);
        return (!*end && isfinite(real)) || REFUSE("--push %s: expected a finite float", given);
    }
    const long long whole = strtoll(value, &end, strpbrk(value, "xX") ? 16 : 10);
    const long long least = type->number.is_signed ? INT32_MIN : 0, most = least + UINT32_MAX;
    memcpy((char *)block + part->offset, &(uint32_t){(uint32_t)whole}, sizeof(uint32_t));
    return (!*end && whole >= least && whole <= most) ||
           REFUSE("--push %s: expected a whole number from %lld to %lld", given, least, most);
}

// Sets a bit in `found` for each --push that the module has, and lists its members in `names`.
static bool module_fill(const Options *options, const Spirv *spirv, Push *block, uint64_t *found,
                        Text *names)
{
    const Ids ids = ids_create(spirv);
    const Id *type = NULL;
    Instruction op;
    for (size_t at = FIRST_INSTRUCTION; spirv_next(spirv, &at, &op);) {
        reflect_note(&ids, &op);
        if (op.opcode == OP_VARIABLE && op.variable.storage == IN_PUSH)
            type = id_at(&ids, op.variable.type);
    }
    for (size_t at = FIRST_INSTRUCTION; type && spirv_next(spirv, &at, &op);) {
        const char *const name = member_named(&op, type);
        if (name && !(names->size && text_mentions(names->bytes, name, strlen(name))))
            text_add(names, " %s", name);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && type && options->pushes[i]; i++) {
        Part part;
        if (!part_find(&ids, type, options->pushes[i], &part)) continue;
        *found |= UINT64_C(1) << i;
        ok = part_set(&part, options->pushes[i], block);
    }
    free(ids.ids);
    return ok;
}

bool own_pushes_fill(const Options *options, const Spirv *modules, uint32_t count, Push *blocks)
{
    memset(blocks, 0, count * sizeof *blocks);
    uint64_t found = 0;
    Text names = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && *options->pushes && i < count; i++)
        if (modules[i].words) ok = module_fill(options, &modules[i], &blocks[i], &found, &names);
    for (uint32_t i = 0; ok && options->pushes[i]; i++) {
        if (found >> i & 1) continue;
        ok = names.size ? REFUSE("--push %s: the push block has no such number; its members are:%s",
                                 options->pushes[i], names.bytes)
                        : REFUSE("--push %s: this shader has no push block", options->pushes[i]);
    }
    free(names.bytes);
    return ok;
}
