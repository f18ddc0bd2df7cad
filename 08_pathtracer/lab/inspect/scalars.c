// The operations that treat each component by itself. Floats are worked out as doubles and then
// rounded, which for + - * / and sqrt gives exactly what the narrower type would.
#define _XOPEN_SOURCE 700
#include "compute.h"
#include "numbers.h"

static uint64_t highest_bit(uint64_t a)
{
    return a ? 63 - (uint64_t)__builtin_clzll(a) : UINT64_MAX;
}

static uint64_t reversed(uint64_t a, uint32_t bits)
{
    uint64_t result = 0;
    for (uint32_t i = 0; i < bits; i++) result = result << 1 | (a >> i & 1);
    return result;
}

// GLSL leaves a float outside the integer's range undefined. Most GPUs clamp it.
static uint64_t truncated(double real, uint32_t bits, bool is_signed)
{
    const double top = (double)(UINT64_C(1) << (bits - 1)) * (is_signed ? 1 : 2);
    if (real >= top) return low_bits(bits - is_signed);
    if (real > 0) return (uint64_t)real;
    return is_signed && real < 0 ? (uint64_t)(int64_t)fmax(real, -top) : 0;
}

static uint64_t signed_modulo(int64_t a, int64_t b, bool follows_divisor)
{
    const int64_t rest = b == 0 || b == -1 ? 0 : a % b;
    return (uint64_t)(follows_divisor && rest && (rest < 0) != (b < 0) ? rest + b : rest);
}

// What yields an integer or a bool. The first operand has `bits`, and the result `wide`.
__attribute__((always_inline)) static inline uint64_t integer_result(uint32_t code, uint32_t bits,
                                                                     uint32_t wide, uint64_t a,
                                                                     uint64_t b, uint64_t c,
                                                                     uint64_t d)
{
#define S(number) as_signed(number, bits)
#define F(number) as_real(number, bits)
    switch (code) {
    case OP_I_ADD: return a + b;
    case OP_I_SUB: return a - b;
    case OP_I_MUL: return a * b;
    case OP_S_NEGATE: return -a;
    case OP_U_DIV: return b ? a / b : UINT64_MAX;
    case OP_U_MOD: return b ? a % b : UINT64_MAX;
    case OP_S_DIV: return S(b) == -1 ? -a : S(b) ? (uint64_t)(S(a) / S(b)) : 0;
    case OP_S_REM:
    case OP_S_MOD: return signed_modulo(S(a), S(b), code == OP_S_MOD);
    case OP_U_CONVERT: return a;
    case OP_S_CONVERT: return (uint64_t)S(a);
    case OP_F_TO_U:
    case OP_F_TO_S: return truncated(F(a), wide, code == OP_F_TO_S);
    case OP_S_TO_F: return from_real((double)S(a), wide);
    case OP_U_TO_F: return from_real((double)a, wide);
    case OP_IS_NAN: return (bool)__builtin_isnan(F(a));
    case OP_IS_INF: return (bool)__builtin_isinf(F(a));
    case OP_SELECT: return a ? b : c;
    case OP_LOGICAL_NOT: return !a;
    case OP_LOGICAL_EQUAL:
    case OP_I_EQUAL: return a == b;
    case OP_LOGICAL_NOT_EQUAL:
    case OP_I_NOT_EQUAL: return a != b;
    case OP_U_GREATER: return a > b;
    case OP_U_AT_LEAST: return a >= b;
    case OP_U_LESS: return a < b;
    case OP_U_AT_MOST: return a <= b;
    case OP_S_GREATER: return S(a) > S(b);
    case OP_S_AT_LEAST: return S(a) >= S(b);
    case OP_S_LESS: return S(a) < S(b);
    case OP_S_AT_MOST: return S(a) <= S(b);
    case OP_F_EQUAL: return F(a) == F(b);
    case OP_F_DIFFERENT: return islessgreater(F(a), F(b)) != 0;
    case OP_F_NOT_EQUAL: return F(a) != F(b);
    case OP_F_LESS: return F(a) < F(b);
    case OP_F_GREATER: return F(a) > F(b);
    case OP_F_AT_MOST: return F(a) <= F(b);
    case OP_F_AT_LEAST: return F(a) >= F(b);
    case OP_SHIFT_RIGHT: return a >> (b & (bits - 1));
    case OP_SHIFT_RIGHT_SIGNED: return (uint64_t)(S(a) >> (b & (bits - 1)));
    case OP_SHIFT_LEFT: return a << (b & (bits - 1));
    case OP_LOGICAL_OR:
    case OP_OR: return a | b;
    case OP_LOGICAL_AND:
    case OP_AND: return a & b;
    case OP_XOR: return a ^ b;
    case OP_NOT: return ~a;
    case OP_FIELD_INSERT: return a ^ ((a ^ b << (c & 63)) & low_bits(d) << (c & 63));
    case OP_FIELD_U_EXTRACT: return a >> (b & 63) & low_bits(c);
    case OP_FIELD_S_EXTRACT:
        return c - 1 < 64 ? (uint64_t)as_signed(a >> (b & 63), (uint32_t)c) : 0;
    case OP_BIT_REVERSE: return reversed(a, bits);
    case OP_BIT_COUNT: return (uint64_t)__builtin_popcountll(a);
    case GLSL_S_ABS: return S(a) < 0 ? -a : a;
    case GLSL_S_SIGN: return S(a) < 0 ? UINT64_MAX : a != 0;
    case GLSL_U_MIN: return a < b ? a : b;
    case GLSL_U_MAX: return a > b ? a : b;
    case GLSL_S_MIN: return S(a) < S(b) ? a : b;
    case GLSL_S_MAX: return S(a) > S(b) ? a : b;
    case GLSL_U_CLAMP: return a > c || b > c ? c : a < b ? b : a;
    case GLSL_S_CLAMP: return S(a) > S(c) || S(b) > S(c) ? c : S(a) < S(b) ? b : a;
    case GLSL_FIND_LSB: return highest_bit(a & -a);
    case GLSL_FIND_U_MSB: return highest_bit(a);
    case GLSL_FIND_S_MSB: return highest_bit(S(a) < 0 ? ~(uint64_t)S(a) : a);
    case GLSL_LDEXP: return from_real(ldexp(F(a), (int)as_signed(b, 32)), bits);
    default: return 0;
    }
#undef S
#undef F
}

static double smoothstep(double t)
{
    t = fmin(fmax(t, 0), 1);
    return t * t * (3 - 2 * t);
}

__attribute__((always_inline)) static inline double real_result(uint32_t code, double a, double b,
                                                                double c)
{
    static double (*const PLAIN[])(double) = {[GLSL_ROUND - GLSL] = rint,
                                              rint,
                                              trunc,
                                              fabs,
                                              [GLSL_FLOOR - GLSL] = floor,
                                              ceil,
                                              [GLSL_SIN - GLSL] = sin,
                                              cos,
                                              tan,
                                              asin,
                                              acos,
                                              atan,
                                              sinh,
                                              cosh,
                                              tanh,
                                              asinh,
                                              acosh,
                                              atanh,
                                              [GLSL_EXP - GLSL] = exp,
                                              log,
                                              exp2,
                                              log2,
                                              sqrt};
    switch (code) {
    case OP_F_ADD: return a + b;
    case OP_F_SUB: return a - b;
    case OP_VECTOR_TIMES_SCALAR:
    case OP_MATRIX_TIMES_SCALAR:
    case OP_F_MUL: return a * b;
    case OP_F_DIV: return a / b;
    case OP_F_NEGATE: return -a;
    case OP_F_CONVERT: return a;
    case OP_F_REM: return fmod(a, b);
    case OP_F_MOD: return a - b * floor(a / b);
    case GLSL_F_SIGN: return (a > 0) - (a < 0);
    case GLSL_FRACT: return a - floor(a);
    case GLSL_RADIANS: return a * (M_PI / 180);
    case GLSL_DEGREES: return a * (180 / M_PI);
    case GLSL_ATAN2: return atan2(a, b);
    case GLSL_POW: return a < 0 ? NAN : pow(a, b); // a GPU takes the logarithm of a
    case GLSL_INVERSE_SQRT: return 1 / sqrt(a);
    case GLSL_F_MIN: return fmin(a, b);
    case GLSL_F_MAX: return fmax(a, b);
    case GLSL_F_CLAMP: return fmin(fmax(a, b), c);
    case GLSL_MIX: return a * (1 - c) + b * c;
    case GLSL_STEP: return b < a ? 0 : 1;
    case GLSL_SMOOTHSTEP: return smoothstep((c - a) / (b - a));
    case GLSL_FMA: return fma(a, b, c);
    default: return PLAIN[code - GLSL](a);
    }
}

uint64_t combine(uint32_t code, uint32_t bits, uint64_t a, uint64_t b)
{
    if (code == OP_F_ADD || code == OP_F_MUL || code == GLSL_F_MIN || code == GLSL_F_MAX)
        return from_real(real_result(code, as_real(a, bits), as_real(b, bits), 0), bits);
    return integer_result(code, bits, bits, a, b, 0, 0) & low_bits(bits);
}

// An unset operand does no harm where another settles the result.
static uint64_t unset_result(uint32_t code, Cell a, Cell b, Cell c, Cell d)
{
    if (code == OP_SELECT) return either(a.unset, a.bits ? b.unset : c.unset);
    const bool zero_settles = code == OP_LOGICAL_AND || code == OP_AND || code == OP_I_MUL;
    const uint64_t settling = code == OP_LOGICAL_OR;
    if ((zero_settles || settling) &&
        ((!a.unset && a.bits == settling) || (!b.unset && b.bits == settling)))
        return 0;
    return either(either(a.unset, b.unset), either(c.unset, d.unset));
}

static void integers_compute(const Op *op, const Lanes *lanes, uint32_t n)
{
    const Cell *const a = cells_of(lanes, op->args[0], n), *const b =
                                                               cells_of(lanes, op->args[1], n);
    const Cell *const c = cells_of(lanes, op->args[2], n), *const d =
                                                               cells_of(lanes, op->args[3], n);
    Cell *const result = cells_of(lanes, op->result, n);
    const uint32_t code = op->code, bits = op->args[0].bits, wide = op->result.bits;
    const uint64_t mask = code == OP_SELECT ? UINT64_MAX : low_bits(wide); // it may choose a struct
    EACH_LANE (lanes, l) {
        const bool unset = a[l].unset | b[l].unset | c[l].unset | d[l].unset;
        result[l] = (Cell){
            integer_result(code, bits, wide, a[l].bits, b[l].bits, c[l].bits, d[l].bits) & mask,
            unset ? unset_result(code, a[l], b[l], c[l], d[l]) : 0};
    }
}

static void reals_compute(const Op *op, const Lanes *lanes, uint32_t n, int *nan_lane)
{
    const Cell *const a = cells_of(lanes, op->args[0], n), *const b =
                                                               cells_of(lanes, op->args[1], n);
    const Cell *const c = cells_of(lanes, op->args[2], n);
    Cell *const result = cells_of(lanes, op->result, n);
    const uint32_t code = op->code, bits = op->args[0].bits, wide = op->result.bits;
    EACH_LANE (lanes, l) {
        const double x = as_real(a[l].bits, bits), y = as_real(b[l].bits, bits);
        const double z = as_real(c[l].bits, bits), real = real_result(code, x, y, z);
        result[l] =
            (Cell){from_real(real, wide), either(a[l].unset, either(b[l].unset, c[l].unset))};
        if (__builtin_isnan(real) && !__builtin_isnan(x) && !__builtin_isnan(y) &&
            !__builtin_isnan(z) && !result[l].unset && *nan_lane < 0)
            *nan_lane = (int)l;
    }
}

void gather(const Lanes *lanes, Value to, const Value *from, uint32_t count)
{
    for (uint32_t i = 0, filled = 0; i < count; i++)
        for (uint32_t n = 0; n < from[i].count && filled < to.count; n++) {
            const Cell *const source = cells_of(lanes, from[i], n);
            Cell *const target = cells_of(lanes, to, filled++);
            if (lanes->count == lanes->width)
                memmove(target, source, lanes->width * sizeof *target);
            else
                EACH_LANE (lanes, l) target[l] = source[l];
        }
}

int compute(const Op *op, const Lanes *lanes)
{
    int nan_lane = -1;
    if (op->unit == UNIT_GATHER) gather(lanes, op->result, op->args, op->arg_count);
    else if (op->unit == UNIT_VECTOR) nan_lane = vector_compute(op, lanes);
    else if (op->unit == UNIT_BITS) bits_compute(op, lanes);
    else
        for (uint32_t n = 0; n < op->result.count; n++)
            if (op->unit == UNIT_REAL) reals_compute(op, lanes, n, &nan_lane);
            else integers_compute(op, lanes, n);
    return nan_lane;
}
