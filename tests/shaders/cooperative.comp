#version 460
// One subgroup multiplies one pair of cooperative matrices, if the device has them.
#if HAS_COOPERATIVE_MATRIX
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif
//!buffer 0 16
//!buffer 1 2*64*64
//!buffer 2 2*64*64
//!buffer 3 4*64*64
//!pass fill 1
//!pass multiply 1

const uint M = COOPERATIVE_M, N = COOPERATIVE_N, K = COOPERATIVE_K;
layout(binding = 0) buffer Shape { uvec4 shape; };
#if HAS_COOPERATIVE_MATRIX
layout(binding = 1) buffer A { float16_t a[]; };
layout(binding = 2) buffer B { float16_t b[]; };
layout(binding = 3) buffer C { float c[]; };
#endif
#ifdef PASS_MULTIPLY
layout(local_size_x = SUBGROUP_SIZE) in;
#endif

void main()
{
    shape = uvec4(HAS_COOPERATIVE_MATRIX, M, N, K);
#if HAS_COOPERATIVE_MATRIX && defined(PASS_FILL)
    for (uint i = 0; i < M * K; i++) a[i] = float16_t(i / K + i % K);
    for (uint i = 0; i < K * N; i++) b[i] = float16_t(i % N + 1);
#elif HAS_COOPERATIVE_MATRIX
    coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> left;
    coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> right;
    coopMatLoad(left, a, 0, K, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(right, b, 0, N, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(coopMatMulAdd(left, right,
                               coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0)),
                 c, 0, N, gl_CooperativeMatrixLayoutRowMajor);
#endif
}
