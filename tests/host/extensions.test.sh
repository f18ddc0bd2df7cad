# shellcheck shell=bash
# HAS_ATOMIC_FLOAT and HAS_COOPERATIVE_MATRIX: where a macro is 1, the thing works.
# shellcheck source=tests/host/directives.sh
. "$ROOT/tests/host/directives.sh"

# Every device that runs these tests has float atomics. The sum of 0 to 99 quarters is exact.
test_float_atomics() {
    kernel '#if HAS_ATOMIC_FLOAT' '#extension GL_EXT_shader_atomic_float : require' '#endif' \
        '//!buffer 1 4' '//!pass add 100' 'layout(local_size_x = 4) in;' \
        'layout(binding = 1) buffer Sum { float sum; };' \
        'void main() { atomicAdd(sum, i / 4.0); }' >shader.comp
    compute lab --size 8x8 --dump 1=sum
    reads f4 sum 1237.5
}

test_both_are_0_on_a_device_without_them() {
    touch least
    shader "$(marks 0 '7 + HAS_ATOMIC_FLOAT + 2 * HAS_COOPERATIVE_MATRIX')" >shader.comp
    LD_PRELOAD=$TOOLS/poor_device.so compute lab --size 8x8 --capture marks.png
    reds marks.png 7
}

# With A[m][k] = m + k and B[k][n] = n + 1, the product is (n + 1) K (m + (K - 1) / 2).
# Where the macro is 0 there is nothing to multiply, and the shader must still compile.
test_a_cooperative_matrix_of_the_shape_that_is_offered() {
    lab "$ROOT/tests/shaders/cooperative.comp" --headless --frames 1 --dump 0=shape \
        --dump 3=product
    needs HAS_COOPERATIVE_MATRIX
    local m n k
    read -r _ m n k < <(od -An -tu4 shape)
    echo "the shape is ${m}x${n}x$k"
    [ $((m * n * k)) -gt 0 ] || fail "the macro is 1, but there is no shape"
    # shellcheck disable=SC2046 # many numbers
    near product 0 $(awk -v M="$m" -v N="$n" -v K="$k" 'BEGIN {
        for (i = 0; i < M * N; i++) print (i % N + 1) * K * (int(i / N) + (K - 1) / 2) }')
}
