# shellcheck shell=bash
# The tuned all-pairs step: every test of the galaxy, and the ways in which blocks pair up.
# Slow: it repeats the galaxy's checks.

# shellcheck source=tests/kernels/galaxy.test.sh
. "$ROOT/tests/kernels/galaxy.test.sh"

galaxy() { stage 07 "$ROOT/07_boids/galaxy_fast.comp" --headless --size 16x16 "$@"; }

test_even_and_odd_numbers_of_blocks() {
    one_step 2048 0.02 0
    one_step 2049 0.02 0
}

test_several_rounds() {
    one_step 1000 0.02 0 -D BLOCK=128 -D SLOTS=2
    one_step 1100 0.02 0 -D BLOCK=128 -D SLOTS=2
}
