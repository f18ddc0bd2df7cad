# shellcheck shell=bash
# The all-pairs galaxy of stage 06. galaxy_fast.test.sh runs the same tests on the tuned step.

galaxy() { stage 06 "$ROOT/06_nbody/galaxy.comp" --headless --size 16x16 "$@"; }

# one_step COUNT SOFTENING HALO [OPTION...]: a cloud at rest must gain the velocity a * DT.
one_step() {
    "$TOOLS/gravity" cloud count="$1" >before
    galaxy --particles "$1" -D DT=0.25 -D SOFTENING="$2" -D HALO="$3" "${@:4}" \
        --load 1=before --frames 1 --dump 1=after
    "$TOOLS/gravity" forces before after dt=0.25 softening="$2" halo="$3" || fail "$1 bodies"
}

test_forces() {
    for count in 257 1 255 1000; do one_step "$count" 0.02 0; done
}

test_halo_and_no_softening() { one_step 300 0 2.5; }

test_momentum_and_energy_hold() {
    "$TOOLS/gravity" cloud count=300 speed=0.4 >before
    galaxy --particles 300 -D DT=0.005 -D SOFTENING=0.05 -D HALO=0 \
        --load 1=before --frames 300 --dump 1=after
    "$TOOLS/gravity" momentum before after limit=1e-6
    "$TOOLS/gravity" energy before after softening=0.05 limit=0.005
}

# A disk that is thick, so that the distances to the axis and to the centre differ, and has no
# random motion, so that every star must be on its circle.
test_speeds_balance_the_softened_force() {
    galaxy --particles 2048 -D DT=0 -D SOFTENING=0.1 -D HALO=1 -D TOOMRE_Q=0 -D BULGE_SHARE=0 \
        -D DISK_HEIGHT=0.1 -D ARMS=0 --frames 1 --dump 1=start
    "$TOOLS/disk" circular start softening=0.1 halo=1 limit=0.03
}

test_toomre_q_is_at_least_one() {
    galaxy --particles 6000 -D DT=0 --frames 1 --dump 1=start
    "$TOOLS/disk" toomre start softening=0.012 halo=4 inner=0.2 outer=0.5 most=1.6
}

# An orbit at the half-mass radius takes 0.7. A ring on its way out would show half-way through.
# So few stars scatter each other, which moves these radii by up to a tenth.
test_size_is_steady_over_an_orbit() {
    local options=(--particles 1536 -D DT=0.005 --frames 70)
    galaxy --particles 1536 -D DT=0 --frames 1 --dump 1=start
    galaxy "${options[@]}" --dump 1=half
    galaxy "${options[@]}" --load 1=half --dump 1=whole
    "$TOOLS/disk" steady start half limit=0.15
    "$TOOLS/disk" steady start whole limit=0.15
    "$TOOLS/gravity" energy start whole softening=0.012 halo=4 limit=0.005
}

test_a_dump_continues_bit_for_bit() {
    galaxy --particles 300 --frames 7 --dump 1=straight
    galaxy --particles 300 --frames 3 --dump 1=part
    galaxy --particles 300 --frames 4 --load 1=part --dump 1=continued
    differ part straight
    same straight continued
}

test_picture_has_a_warm_bulge_in_a_blue_disk() {
    local red blue
    galaxy --particles 2000 --size 160x160 --camera 0 0 1.2 1.5708 -1.57 --frames 1 \
        --capture top.png
    read -r red _ blue < <("$TOOLS/picture" pixel top.png 82 80)
    ((red > 180 && red > blue + 30)) || fail "the bulge has red $red and blue $blue"
    read -r red _ blue < <("$TOOLS/picture" mean top.png)
    ((${blue%.*} > ${red%.*} + 5)) || fail "the picture has red $red and blue $blue"
}

# The sums overflow many times over, and must stay white through every wrap.
test_too_much_light_stays_white() {
    galaxy --particles 1000 --size 32x32 -D EXPOSURE=3000 --frames 1 --capture glare.png
    for x in {12..19}; do "$TOOLS/picture" pixel glare.png "$x" 16 255 250 241 2; done
}
