#version 460
// Rung 4 of the matrix product: tensor cores. A cooperative matrix is a small one that a whole
// subgroup holds in its registers, and one instruction multiplies two of them. A and B hold halves,
// which are 16-bit floats, row by row. The sums and C are floats. There is no picture.
//!const M 256
//!const N 256
//!const K 256
//!buffer 0 2*M*K
//!buffer 1 2*K*N
//!buffer 2 4*M*N
//!pass fill 16384 once
//!pass multiply N/128*128,M/128

#if !HAS_COOPERATIVE_MATRIX
#error the device or the Vulkan headers or shaderc lacks VK_KHR_cooperative_matrix for halves
#else
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#include "noise.glsl"

#ifdef PASS_FILL
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer A { float16_t a[]; };
layout(binding = 1) writeonly buffer B { float16_t b[]; };

void main()
{
    const uint first = gl_GlobalInvocationID.x, stride = 128 * gl_NumWorkGroups.x;
    for (uint i = first; i < M * K; i += stride) a[i] = float16_t(noise(2 * i));
    for (uint i = first; i < K * N; i += stride) b[i] = float16_t(noise(2 * i + 1));
}

#else
// A workgroup owns a tile of C, and walks along K in slices. Each subgroup owns a patch of the tile
// that gives every invocation 128 sums: DOWN x ACROSS matrices, of the shape that the device lists.
// Cooperative matrices need whole subgroups of a known size, so here SUBGROUP_SIZE is trusted.
// The deeper the slices, the fewer the barriers: they are as deep as shared memory allows.
const uint GROUP = 128, HEIGHT = 128, WIDTH = 128, DEPTH = MAX_SHARED_BYTES >= 49152 ? 64 : 32;
const uint PATCH_WIDTH = min(2 * SUBGROUP_SIZE, WIDTH);
const uint PATCH_HEIGHT = 128 * SUBGROUP_SIZE / PATCH_WIDTH;
const uint DOWN = PATCH_HEIGHT / COOPERATIVE_M, ACROSS = PATCH_WIDTH / COOPERATIVE_N;
#if 64 % COOPERATIVE_M || 2 * SUBGROUP_SIZE % COOPERATIVE_N || 32 % COOPERATIVE_K
#error the shape that this device lists does not divide the patch
#elif COOPERATIVE_N % 8 || COOPERATIVE_K % 8
#error the shape that this device lists is not made of whole octets
#endif
layout(local_size_x = GROUP) in;

// Halves move in octets, eight to an instruction, if the rows start on whole octets.
layout(binding = 0) readonly buffer A { float16_t a[]; };
layout(binding = 1) readonly buffer B { float16_t b[]; };
layout(binding = 0) readonly buffer AOctets { uvec4 a_octets[]; };
layout(binding = 1) readonly buffer BOctets { uvec4 b_octets[]; };
layout(binding = 2) buffer C { float c[]; };

// The spare octet at the end of each row avoids bank conflicts.
const uint A_STRIDE = DEPTH / 8 + 1, B_STRIDE = WIDTH / 8 + 1;
shared uvec4 a_slice[HEIGHT * A_STRIDE], b_slice[DEPTH * B_STRIDE];
uvec4 a_held[HEIGHT * DEPTH / 8 / GROUP], b_held[DEPTH * WIDTH / 8 / GROUP];

#define Sum coopmat<float, gl_ScopeSubgroup, COOPERATIVE_M, COOPERATIVE_N, gl_MatrixUseAccumulator>
coopmat<float16_t, gl_ScopeSubgroup, COOPERATIVE_M, COOPERATIVE_K, gl_MatrixUseA> a_parts[DOWN];
coopmat<float16_t, gl_ScopeSubgroup, COOPERATIVE_K, COOPERATIVE_N, gl_MatrixUseB> b_parts[ACROSS];
Sum sums[DOWN][ACROSS];
const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor;

#define SELF gl_LocalInvocationID.x
#define TOP (gl_WorkGroupID.y * HEIGHT)
#define LEFT (gl_WorkGroupID.x * WIDTH)

// Unrolling keeps the matrices in registers. Narrow subgroups are those of a CPU, whose compiler
// would take half a minute over it.
#if SUBGROUP_SIZE >= 16
#define EACH(i, count) [[unroll]] for (uint i = 0; i < count; i++)
#else
#define EACH(i, count) [[dont_unroll]] for (uint i = 0; i < count; i++)
#endif

// The row and the octet of the ith cell that this invocation fills, in a slice so many octets wide.
uvec2 cell(uint i, uint octets)
{
    return uvec2(SELF / octets + i * (GROUP / octets), SELF % octets);
}

// The nth octet of a row. Past an edge its halves are zeros.
uvec4 a_octet(uint row, uint n)
{
    const uint k = 8 * n;
    if ((M % HEIGHT != 0 && row >= M) || (K % DEPTH != 0 && k >= K)) return uvec4(0);
    if (K % 8 == 0) return a_octets[row * (K / 8) + n];
    uvec4 octet = uvec4(0);
    for (uint i = 0; i < min(8, K - k); i++)
        octet[i / 2] |= packFloat2x16(f16vec2(a[row * K + k + i], 0)) << i % 2 * 16;
    return octet;
}

uvec4 b_octet(uint k, uint n)
{
    const uint column = 8 * n;
    if ((K % DEPTH != 0 && k >= K) || (N % WIDTH != 0 && column >= N)) return uvec4(0);
    if (N % 8 == 0) return b_octets[k * (N / 8) + n];
    uvec4 octet = uvec4(0);
    for (uint i = 0; i < min(8, N - column); i++)
        octet[i / 2] |= packFloat2x16(f16vec2(b[k * N + column + i], 0)) << i % 2 * 16;
    return octet;
}

void fetch(uint first)
{
    EACH(i, a_held.length()) {
        const uvec2 at = cell(i, DEPTH / 8);
        a_held[i] = a_octet(TOP + at.x, first / 8 + at.y);
    }
    EACH(i, b_held.length()) {
        const uvec2 at = cell(i, WIDTH / 8);
        b_held[i] = b_octet(first + at.x, LEFT / 8 + at.y);
    }
}

void share()
{
    barrier(); // everyone has read the last slice
    EACH(i, a_held.length()) {
        const uvec2 at = cell(i, DEPTH / 8);
        a_slice[at.x * A_STRIDE + at.y] = a_held[i];
    }
    EACH(i, b_held.length()) {
        const uvec2 at = cell(i, WIDTH / 8);
        b_slice[at.x * B_STRIDE + at.y] = b_held[i];
    }
    barrier();
}

// Rung 3's loop, with small matrices in place of floats. The patch starts at this row and column.
void multiply(uint row, uint column)
{
    EACH(step, DEPTH / COOPERATIVE_K) {
        const uint k = step * COOPERATIVE_K;
        EACH(i, DOWN) {
            const uint at = (row + i * COOPERATIVE_M) * A_STRIDE + k / 8;
            coopMatLoad(a_parts[i], a_slice, at, A_STRIDE, BY_ROWS);
        }
        EACH(j, ACROSS) {
            const uint at = k * B_STRIDE + column / 8 + j * COOPERATIVE_N / 8;
            coopMatLoad(b_parts[j], b_slice, at, B_STRIDE, BY_ROWS);
        }
        EACH(i, DOWN) EACH(j, ACROSS)
            sums[i][j] = coopMatMulAdd(a_parts[i], b_parts[j], sums[i][j]);
    }
}

void write_sum(Sum sum, uint top, uint left)
{
#if M % COOPERATIVE_M == 0 && N % COOPERATIVE_N == 0
    if ((M % HEIGHT == 0 || top < M) && (N % WIDTH == 0 || left < N))
        coopMatStore(sum, c, top * N + left, N, BY_ROWS);
#else
    // A matrix is stored whole or not at all, and nothing says which invocation holds which of its
    // elements. So where it may overhang C, it goes by way of shared memory.
    const uint SIZE = COOPERATIVE_M * COOPERATIVE_N, own = gl_SubgroupID * SIZE / 4;
    barrier();
    coopMatStore(sum, b_slice, own, COOPERATIVE_N / 4, BY_ROWS);
    barrier();
    for (uint i = gl_SubgroupInvocationID; i < SIZE; i += gl_SubgroupSize) {
        const uint row = top + i / COOPERATIVE_N, column = left + i % COOPERATIVE_N;
        const float value = uintBitsToFloat(b_slice[own + i / 4][i % 4]);
        if (row < M && column < N) c[row * N + column] = value;
    }
#endif
}

void main()
{
    const uint row = gl_SubgroupID / (WIDTH / PATCH_WIDTH) * PATCH_HEIGHT;
    const uint column = gl_SubgroupID % (WIDTH / PATCH_WIDTH) * PATCH_WIDTH;
    EACH(i, DOWN) EACH(j, ACROSS) sums[i][j] = Sum(0.0);

    // There is no room for two slices in shared memory, so the next one waits in registers. The
    // last fetch is wasted, which is cheaper than a branch. Neighbouring workgroups start at
    // different slices, so that they do not all wait for the same words of memory at once.
    const uint slices = (K + DEPTH - 1) / DEPTH;
    const uint start = (gl_WorkGroupID.x + gl_WorkGroupID.y) % min(8, slices);
    fetch(start * DEPTH);
    [[dont_unroll]] for (uint next = 1; next <= slices; next++) {
        share();
        fetch((start + next) % slices * DEPTH);
        multiply(row, column);
    }

    EACH(i, DOWN) EACH(j, ACROSS)
        write_sum(sums[i][j], TOP + row + i * COOPERATIVE_M, LEFT + column + j * COOPERATIVE_N);
}
#endif
#endif
