# shellcheck shell=bash
# The Fourier transform at the sizes where its plan changes.
# Tags: slow

# shellcheck source=tests/examples/fourier.sh
. "$ROOT/tests/examples/fourier.sh"

test_every_length_of_one_pass() {
    local bits bytes
    for bytes in 16384 49152; do
        for bits in {1..13}; do
            transforms fft $((1 << bits)) $((bits < 11 ? 3 : 1)) $((bits % 2)) 0 --inspect \
                -D MAX_SHARED_BYTES=$bytes
        done
    done
}

test_two_passes_on_a_large_device() {
    transforms fft 16384 3 0 0 --inspect -D MAX_SHARED_BYTES=49152
    transforms fft 131072 1 1 0 --inspect -D MAX_SHARED_BYTES=49152
    transforms fft 131072 1 0 0 --inspect -D MAX_SHARED_BYTES=65536
    transforms fft 2 4096 0 1 --inspect -D MAX_SHARED_BYTES=49152
}

test_the_longest_row_of_two_passes() { transforms fft 1048576 1 0 0; }
test_the_shortest_row_of_three() { transforms fft 2097152 1 1 0; }
test_a_plane_of_long_rows() { transforms fft 16384 4 1 1; }

test_a_plane_of_three_passes() { transforms fft 2048 4096 0 1; }

# These tiles of a large device fit into lavapipe's shared memory too.
test_three_passes_on_a_large_device() { transforms fft 2097152 1 0 0 -D MAX_SHARED_BYTES=49152; }

# large_plane LENGTH ROWS INVERSE BYTES: too large to interpret. A large device's tile fits into
# lavapipe's shared memory only without its spare words, so a copy of the part swizzles instead.
large_plane() {
    cp -R "$ROOT"/08_pathtracer/lab/parts/fft* .
    cp "$ROOT/08_pathtracer/examples/fft/signal.glsl" .
    sed 's/<fft.glsl>/"fft.glsl"/' "$ROOT/08_pathtracer/examples/fft/fft.comp" >mine.comp
    sed -i 's/FFT_LARGE/false/' fft/exchange.glsl
    transforms mine.comp "$1" "$2" "$3" 1 -D MAX_SHARED_BYTES="$4"
}

test_a_plane_whose_first_pass_takes_two_rows() { large_plane 4096 2048 1 65536; }
test_a_folded_plane() { large_plane 4096 4096 0 49152; }
test_the_narrowest_folded_plane() { large_plane 32 524288 1 49152; }
test_the_widest_folded_plane() { large_plane 8192 2048 1 65536; }

# Two layers, since it has 65,536 workgroups.
test_plain_past_the_limit_of_an_axis() { transforms fft_plain 2 8388608 0 0; }
