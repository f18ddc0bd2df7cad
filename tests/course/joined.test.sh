# shellcheck shell=bash
# Stage 08 is main.c and the lab in one program. A SHADER, a PPM, or an option that only the lab
# has, goes to the lab. Otherwise main.c runs the path tracer, whose bytes equal.test.sh checks.
# shellcheck source=tests/host/headless.sh
. "$ROOT/tests/host/headless.sh"

SMALL=(--headless --frames 1 --size 16x9)

# Only the lab knows a shader by its bare name, or a Shadertoy file.
test_a_shader_goes_to_the_lab_wherever_it_stands() {
    lab warp "${SMALL[@]}" --capture expected.png
    stage 08 warp "${SMALL[@]}" --capture first.png
    stage 08 "${SMALL[@]}" --center 0 0 -D UNUSED=1 warp --capture later.png
    same expected.png first.png
    same expected.png later.png
    lines 'void mainImage(out vec4 color, vec2 at) { color = vec4(0, 1, 0, 1); }' >toy.frag
    stage 08 "${SMALL[@]}" --capture toy.png toy.frag
    "$TOOLS/picture" flat toy.png 0 255 0
}

test_an_option_of_the_labs_goes_to_the_lab() {
    lab --raw "${SMALL[@]}"
    mv out expected
    stage 08 "${SMALL[@]}" --raw
    weighs out $((16 * 9 * 4))
    same expected out
    refused '--constant 5: this shader has no' 08 "${SMALL[@]}" --constant 5=1
    refused '--debug all: expected print or bounds' 08 "${SMALL[@]}" --debug all
}

# The picture takes the PPM's size, so the path tracer draws what it would with that --size.
test_a_ppm_goes_to_the_lab() {
    printf 'P6 16 9 255\n%0432d' 0 >'my photo.ppm'
    stage 08 "${SMALL[@]}" --capture expected.png
    stage 08 --headless --frames 1 --load 0='my photo.ppm' --capture found.png
    same expected.png found.png
    printf 'P6 16 9 255\nabc' >short.ppm
    refused 'short\.ppm.*truncated' 08 --headless --load 0=short.ppm
}

# The lab warns of a macro that nothing uses, and main.c gives no such hints.
test_with_neither_main_c_runs_the_path_tracer() {
    local options=("${SMALL[@]}" -D UNUSED=1 --camera 0 -1 0.5 1.5 -0.4 --device 0)
    stage 08 "$ROOT/08_pathtracer/pathtracer.comp" "${options[@]}" --capture expected.png
    has err 'UNUSED=1 has no effect'
    stage 08 "${options[@]}" --capture found.png
    lacks err 'has no effect'
    same expected.png found.png
}
