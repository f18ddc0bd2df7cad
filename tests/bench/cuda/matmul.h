// cuBLAS's product of two square matrices, of floats or of halves. Both are summed and written as
// floats, as ours are.
#pragma once
#include "measure.h"

#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <type_traits>

static void must(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS) give_up(1, "cuBLAS", cublasGetStatusString(status));
}

// A sample of the elements, the first and the last among them. NaN fails.
template <class Element>
static bool product_is_right(size_t side, const Element *a, const Element *b, const float *c)
{
    constexpr size_t SAMPLE = 257;
    for (size_t n = 0; n < SAMPLE; n++) {
        const size_t index = n * (side * side - 1) / (SAMPLE - 1);
        double sum = 0, size = 0;
        for (size_t k = 0; k < side; k++) {
            const double term =
                double(float(a[index / side * side + k])) * float(b[k * side + index % side]);
            sum += term, size += std::fabs(term);
        }
        if (!(std::fabs(c[index] - sum) <= 3e-6 * size)) return false;
    }
    return true;
}

template <class Element> static void time_matmul(const char *name, int side)
{
    const size_t count = size_t(side) * side;
    std::vector<Element> factors;
    for (uint32_t word : random_words(2 * count))
        factors.push_back(Element(float(word) / 2147483648.0f - 1));
    const DeviceArray<Element> in(factors);
    const DeviceArray<float> out(count);
    const cudaDataType type = std::is_same_v<Element, float> ? CUDA_R_32F : CUDA_R_16F;
    const float one = 1, zero = 0;
    cublasHandle_t blas;
    must(cublasCreate(&blas));
    // cuBLAS is column-major, so it sees each matrix transposed: B times A gives our A times B.
    // CUBLAS_COMPUTE_32F leaves TF32 off.
    const auto multiply = [&] {
        must(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, in.at + count,
                          type, side, in.at, type, side, &zero, out.at, CUDA_R_32F, side,
                          CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    };
    measure(name, 21, multiply, [&] {
        return product_is_right(side, &factors[0], &factors[count], out.download().data());
    });
    must(cublasDestroy(blas));
}
