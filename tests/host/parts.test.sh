# shellcheck shell=bash
# #include <NAME>: each shipped part, in a shader that lies far from the course.
# shellcheck source=tests/host/directives.sh
. "$ROOT/tests/host/directives.sh"

# shellcheck source=tests/host/parts.sh
. "$ROOT/tests/host/parts.sh"

test_every_part_in_one_shader() { runs_every_part "$(program lab)"; }

# Word n of the block, as the host sends it, against the member that should lie there.
test_the_push_block_has_the_hosts_offsets() {
    kernel '#ifdef PASS_NAMED' '#include <push.glsl>' '#include <push.glsl> // twice is harmless' \
        '#else' 'layout(push_constant) uniform Raw { uint raw[32]; };' '#endif' \
        '//!buffer '{1,2}' 128' '//!pass named 1 repeat 4' '//!pass plain 1 repeat 4' \
        "$(words 1 named && words 2 plain)" '#define U floatBitsToUint' \
        "$(pass PLAIN 'for (int k = 0; k < 32; k++) plain[k] = raw[k];')" \
        "$(pass NAMED 'const uvec4 rows[] = {U(vec4(push.resolution, push.mouse)),
            U(vec4(push.center, push.zoom, push.time)),
            {U(push.deltaTime), push.frame, push.particleCount, U(push.fovScale)},
            uvec4(U(push.camPos), push.buttons), uvec4(U(push.camRight), push.keys),
            uvec4(U(push.camUp), 0), uvec4(U(push.camForward), 0),
            uvec4(push.sampleIndex, push.round, U(push.centerLow))};
            for (int k = 0; k < 32; k++) named[k] = rows[k / 4][k % 4];')" >shader.comp
    compute lab --size 5x3 --frames 3 --center 0.1 0.7 --zoom 9 --particles 77 \
        --camera 1 2 3 0.5 0.25 --dump 1=named --dump 2=plain
    [ "$(grep -c warning err)" -eq 1 ] || fail "a warning beyond that on raw: $(cat err)"
    same named plain
    near named 1e-6 5 3 0 0 0.1 0.7 9 0.033333 0.016667 0 0 0.57735 1 2 3 0
    od -An -tu4 -j 36 -N 8 named | xargs >counts
    has counts '^2 77$'
}

test_mistakes() {
    start_mistakes lab
    local text blanks=() # the same complaint about the same line would not be repeated
    for text in '<nothing.glsl>' '<push>' '<push.glsl' '<../07_boids/scan.glsl>' '<main.c>'; do
        mistake 'shipped part: <push\.glsl>.*<radix_sort\.glsl>' "${blanks[@]}" "#include $text"
        blanks+=('')
    done
    lines '#include <push.glsl>' '' '#error oops' >header.glsl
    hears '^header\.glsl:3: .*oops'
    lines '#include <reduce.glsl>' >header.glsl
    refuses "/reduce\.glsl:[0-9]+: 'REDUCE_LENGTH'"
    ends 0
}

test_the_scan() {
    lines '#version 460' '//!buffer '{0,1}' 20' '//!const SCAN_LENGTH 5' '#define SCAN_FROM 0' \
        '#define SCAN_TO 1' '#include <scan.glsl>' >shader.comp
    pack 3 1 4 1 5 >digits
    compute lab --load 0=digits --dump 1=found
    reads u4 found 0 3 4 8 9
}

test_a_second_include_of_a_part_says_so() {
    local scan=('//!const SCAN_LENGTH 5' '#define SCAN_FROM 0' '#define SCAN_TO 0'
        '#include <scan.glsl>')
    local once='can be included only once' run=(lab shader.comp --headless)
    lines '#version 460' '//!buffer 0 20' "${scan[@]}" "${scan[@]}" >shader.comp
    refused "^shader\.comp:10: .*/scan\.glsl: $once" "${run[@]}"
    lines '#version 460' '#include <sort.glsl>' "${scan[@]}" >shader.comp
    refused "^shader\.comp:6: .*/scan\.glsl: $once" "${run[@]}"
    local part
    for part in sort radix_sort reduce; do
        lines '#version 460' "#include <$part.glsl>"{,} >shader.comp
        refused "^shader\.comp:3: .*/$part\.glsl: $once" "${run[@]}"
    done
}

# Each is copied with the folder of its own name, and without the files that it shares with others.
test_a_copy_of_a_shipped_shader_runs() {
    local original small=(--headless --frames 1 --size 16x16)
    cp -r "$ROOT"/08_pathtracer/pathtracer{.comp,} .
    lab pathtracer.comp "${small[@]}" --capture copy.png
    has err '^pathtracer\.comp:[0-9]+: note: there is no random\.glsl, so .*/random\.glsl stands in'
    lab pathtracer "${small[@]}" --capture original.png
    same copy.png original.png
    echo '#error mine' >random.glsl
    exits 2 "$(program lab)" pathtracer.comp "${small[@]}"
    has err '^random\.glsl:1: .*mine'
    # These stop at a load that cannot be, by when every include has been found.
    for original in 07_boids/{galaxy_mesh,reach} \
        08_pathtracer/{deep_zoom,examples/lockfree/fountain}; do
        cp -r "$ROOT/$original"{.comp,} .
        exits 2 "$(program lab)" "${original##*/}.comp" "${small[@]}" --no-validate --load 31=x
        has err '^--load: this shader has no binding 31'
    done
}
