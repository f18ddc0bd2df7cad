// Operations for fold.comp, and a folder on the CPU that uses C's own signed arithmetic.
//   fold exhaustive | edges | random COUNT    writes operations.bin, and prints how many it has
//   fold check                                exits 1 unless results.bin is the answer
//   fold time                                 prints the milliseconds of some runs
#include "arrays.h"

// clang-format off
enum {
    ADD, SUB, MUL, UDIV, UREM, SDIV, SREM, SHL, USHR, SSHR, AND, OR, XOR, EQ, NE,
    ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE, CODES
};
// clang-format on

typedef struct {
    uint32_t code, width;
    uint64_t a, b;
} Operation;

typedef struct {
    uint64_t value, defined;
} Result;

typedef struct {
    size_t count;
    const Operation *operations;
    Result *results;
} Job;

static Result fold(Operation op)
{
    const Result undefined = {0, 0};
    if (op.width == 0 || op.width > 64) return undefined;
    const uint32_t spare = 64 - op.width;
    const uint64_t a = op.a << spare >> spare, b = op.b << spare >> spare;
    const int64_t x = (int64_t)(a << spare) >> spare, y = (int64_t)(b << spare) >> spare;
    const bool no_quotient = y == 0 || (y == -1 && x == INT64_MIN >> spare);
    uint64_t value = 0;
    switch (op.code) {
    case ADD: value = a + b; break;
    case SUB: value = a - b; break;
    case MUL: value = a * b; break;
    case UDIV:
    case UREM:
        if (b == 0) return undefined;
        value = op.code == UDIV ? a / b : a % b;
        break;
    case SDIV:
    case SREM:
        if (no_quotient) return undefined;
        value = (uint64_t)(op.code == SDIV ? x / y : x % y);
        break;
    case SHL:
    case USHR:
    case SSHR:
        if (b >= op.width) return undefined;
        value = op.code == SHL ? a << b : op.code == USHR ? a >> b : (uint64_t)(x >> b);
        break;
    case AND: value = a & b; break;
    case OR: value = a | b; break;
    case XOR: value = a ^ b; break;
    case EQ: value = x == y; break;
    case NE: value = x != y; break;
    case ULT: value = a < b; break;
    case ULE: value = a <= b; break;
    case UGT: value = a > b; break;
    case UGE: value = a >= b; break;
    case SLT: value = x < y; break;
    case SLE: value = x <= y; break;
    case SGT: value = x > y; break;
    case SGE: value = x >= y; break;
    default: return undefined;
    }
    return (Result){value << spare >> spare, 1};
}

static void fold_all(const void *context)
{
    const Job *const job = context;
    for (size_t i = 0; i < job->count; i++) job->results[i] = fold(job->operations[i]);
}

static void emit(FILE *file, Operation op)
{
    require(fwrite(&op, sizeof op, 1, file) == 1, "operations.bin");
}

// Every operation on every pair of these values.
static void emit_pairs(FILE *file, uint32_t width, const uint64_t *values, size_t count)
{
    for (size_t pair = 0; pair < count * count; pair++)
        for (uint32_t code = 0; code < CODES; code++)
            emit(file, (Operation){code, width, values[pair / count], values[pair % count]});
}

static void emit_exhaustive(FILE *file)
{
    uint64_t values[64];
    for (size_t i = 0; i < 64; i++) values[i] = i;
    for (uint32_t width = 1; width <= 6; width++) emit_pairs(file, width, values, 1U << width);
}

// Around zero, the sign bit, the longest shift and the seam between two 32-bit halves. The negative
// values also have bits above the width. Then come widths and codes that do not exist.
static void emit_edges(FILE *file)
{
    for (uint32_t width = 7; width <= 64; width++) {
        const uint64_t top = 1ULL << (width - 1), half = 1ULL << 32;
        const uint64_t values[] = {0,        1,    2,       UINT64_MAX, UINT64_MAX - 1,
                                   top - 1,  top,  top + 1, width - 1,  width,
                                   half - 1, half, half + 1};
        emit_pairs(file, width, values, sizeof values / sizeof *values);
    }
    const uint32_t widths[] = {0, 65, UINT32_MAX};
    for (size_t i = 0; i < 3; i++) emit_pairs(file, widths[i], (const uint64_t[]){1}, 1);
    emit(file, (Operation){CODES, 8, 1, 1});
    emit(file, (Operation){UINT32_MAX, 8, 1, 1});
}

// Of any size and either sign, or nearly every shift would be too long and every quotient 0 or 1.
static uint64_t random_operand(uint64_t *state)
{
    uint64_t bits = (uint64_t)random_word(state) << 32;
    bits |= random_word(state);
    bits >>= random_below(state, 3) ? random_below(state, 64) : 58;
    return random_below(state, 4) ? bits : ~bits;
}

static void emit_random(FILE *file, uint32_t count)
{
    uint64_t state = count;
    for (uint32_t i = 0; i < count; i++) {
        Operation op = {.code = random_below(&state, CODES)};
        op.width = 1 + random_below(&state, 64);
        op.a = random_operand(&state);
        op.b = random_operand(&state);
        emit(file, op);
    }
}

static int run(bool timing)
{
    const Array operations = array_read("operations.bin");
    const Array results = array_create(operations.count / 6 * 4);
    const Job job = {results.count / 4, (const Operation *)operations.at, (Result *)results.at};
    size_t wrong = 0, undefined = 0;
    if (timing) {
        print_times(fold_all, &job);
    } else {
        fold_all(&job);
        for (size_t i = 0; i < job.count; i++) undefined += !job.results[i].defined;
        wrong = array_compare("results.bin", results, 4);
        printf("%zu operations, %zu undefined, %zu wrong\n", job.count, undefined, wrong);
    }
    free(operations.at);
    free(results.at);
    return wrong > 0;
}

int main(int argc, char **argv)
{
    require(argc > 1, "usage: fold exhaustive|edges|random COUNT|check|time");
    if (strcmp(argv[1], "check") == 0) return run(false);
    if (strcmp(argv[1], "time") == 0) return run(true);
    FILE *const file = fopen("operations.bin", "wb");
    require(file != NULL, "operations.bin");
    if (strcmp(argv[1], "exhaustive") == 0) emit_exhaustive(file);
    else if (strcmp(argv[1], "edges") == 0) emit_edges(file);
    else if (argc == 3 && strcmp(argv[1], "random") == 0) emit_random(file, number(argv[2]));
    else require(false, argv[1]);
    printf("%ld\n", ftell(file) / (long)sizeof(Operation));
    require(fclose(file) == 0, "operations.bin");
    return 0;
}
