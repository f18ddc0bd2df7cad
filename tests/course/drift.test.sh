# shellcheck shell=bash
# Each stage is small enough to read whole, and is the one before it plus a layer.

test_shaders_of_one_name_are_identical() {
    local shader name
    for shader in "$ROOT"/0[1-8]_*/*.{comp,glsl}; do
        name=${shader##*/}
        for copy in "$ROOT"/0[1-8]_*/"$name"; do same "$shader" "$copy"; done
    done
}

test_stage_07_holds_exact_copies_of_the_includes_of_stage_06() {
    for copy in "$ROOT"/07_boids/galaxy/*.glsl; do same "$ROOT/06_nbody/${copy##*/}" "$copy"; done
}
