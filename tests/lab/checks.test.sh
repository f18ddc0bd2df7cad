# shellcheck shell=bash
# --print, --expect and --tolerance. The bytes come from files that are written here by hand.
# Tags: sanitize
# shellcheck source=tests/host/directives.sh
. "$ROOT/tests/host/directives.sh"

ONE=0x3F800000 TWO=0x40000000 TENTH=0x3DCCCCCD NAN=0x7FC00000 INFINITY=0x7F800000 PAD=0xDEADBEEF

# idle LINE...: a shader that leaves its bindings as they are loaded.
idle() {
    lines '#version 460' '#extension GL_EXT_shader_explicit_arithmetic_types : require' \
        '//!pass idle 1' "$@" 'void main() {}' >shader.comp
}

# prints ARGUMENTS...: stdin has the lines, which the interpreter must print too, after its report.
prints() {
    cat >expected
    lab shader.comp --frames 1 "$@"
    same out expected
    lab shader.comp --inspect "$@"
    same <(sed '1,/^0 faults/d' out) expected
}

bodies() {
    idle '//!buffer 0 80' 'struct Body { vec3 at; int age; float mass; };' \
        'layout(binding = 0) buffer B { uint count; Body bodies[]; };'
}
# bodies_with PADDING AGE MASS: the second body has these.
bodies_with() {
    pack 2 "$1" "$1" "$1"
    pack $ONE $TWO 0 -1 $TENTH "$1" "$1" "$1"
    pack 0 0 $ONE "$2" "$3" "$1" "$1" "$1"
}

test_structs_are_printed_without_their_padding() {
    bodies
    bodies_with $PAD -7 $INFINITY >data
    prints --load 0=data --print 0:0:1 --print 0:1 <<'END'
count = 2
bodies[0].at.x = 1
bodies[0].at.y = 2
bodies[0].at.z = 0
bodies[0].age = -1
bodies[0].mass = 0.1
count = 2
bodies[1].at.x = 0
bodies[1].at.y = 0
bodies[1].at.z = 1
bodies[1].age = -7
bodies[1].mass = inf
END
}

test_matrices_nested_arrays_and_every_width() {
    idle '//!buffer 0 56' 'layout(binding = 0) buffer B { layout(row_major) mat2 m; int8_t i8;
        uint8_t u8; int16_t i16; float16_t h; double d; uint64_t u64; int grid[2][2]; } b;'
    pack $ONE $TWO 0 $NAN 0xFFFDFFFF 0xB800 1 0x3FF00000 -1 -1 1 2 3 4 >data
    prints --load 0=data --print 0:1:1 <<'END'
b.m[0].x = 1
b.m[0].y = 0
b.m[1].x = 2
b.m[1].y = nan
b.i8 = -1
b.u8 = 255
b.i16 = -3
b.h = -0.5
b.d = 1.0000000000000002
b.u64 = 18446744073709551615
b.grid[1][0] = 3
b.grid[1][1] = 4
END
}

test_images_count_texels() {
    idle '//!image 1 rgba8 2,1' '//!image 2 rgba16f 1,1' '//!image 3 r32ui 2,2' \
        "$(image 1 rgba8 bytes && image 2 rgba16f halves && image 3 r32ui tally)"
    octets 9 9 9 9 0 51 255 255 >bytes
    pack 0x40003C00 0xC2000000 >halves
    pack 1 2 3 -1 >tally
    lines 'bytes[1].'{'x = 0','y = 0.2','z = 1','w = 1'} 'tally[2] = 3' 'tally[3] = 4294967295' \
        'halves[0].'{'x = 1','y = 2','z = 0','w = -3'} |
        prints --size 1x1 --load 1=bytes --load 2=halves --load 3=tally --print 1:1 --print 3:2 \
            --print 2
}

# The pair's newer half is printed, in the type that the shader's own file gives it.
test_sixteen_by_default_of_the_shaders_own_declaration() {
    words 0 bits >part.glsl
    lines '#version 460' '//!buffer '{0,1}' 80' '//!swap 0 1' '//!pass step 20' \
        '#include "part.glsl"' 'layout(binding = 0) buffer Old { float x[]; };' \
        'layout(binding = 1) buffer New { float y[]; };' \
        'void main() { uint i = gl_WorkGroupID.x; y[i] = bits[i] + x[i] + i; }' >shader.comp
    for n in {0..15}; do echo "x[$n] = $n"; done | prints --print 0
    exits 1 "$(program lab)" shader.comp --inspect --print 0:20
    has err 'binding 0 has no element 20'
}

# compares STATUS FOUND EXPECTED OPTION...: the second body's masses, in the interpreter.
compares() {
    bodies_with 0 5 "$2" >found
    bodies_with $PAD 5 "$3" >expected
    exits "$1" "$(program lab)" shader.comp --inspect --load 0=found --expect 0=expected "${@:4}"
}
test_floats_pass_within_the_tolerance() {
    bodies
    compares 0 $((ONE + 83)) $ONE # a step is 1.19e-7
    compares 1 $((ONE + 84)) $ONE
    compares 0 $((0x49800000 + 83)) 0x49800000 # 2^20
    compares 0 0x37000000 0                    # 7.6e-6
    compares 1 $((ONE + 1)) $ONE --tolerance 0
    compares 0 $ONE $TWO --tolerance 0.5
    compares 1 $TWO $ONE --tolerance 0.5
    compares 1 $NAN $ONE --tolerance 1e30
    compares 1 $ONE $NAN
    compares 0 0xFFC00001 $NAN
    compares 1 $ONE $INFINITY
    compares 0 $INFINITY $INFINITY
}

test_the_first_wrong_value_is_named_and_integers_are_exact() {
    bodies
    bodies_with 0 1000001 $TWO >found
    bodies_with $PAD 1000000 $ONE >expected
    for way in --validate --inspect; do
        exits 1 "$(program lab)" shader.comp "$way" --load 0=found --expect 0=expected --dump 0=dump
        has err 'bodies\[1\]\.age = 1000001, but 1000000 is expected; 2 of 11 values of binding 0'
        same dump found
    done
    lab shader.comp --load 0=found --expect 0=found
}

test_bytes_that_no_block_covers_are_compared_too() {
    idle '//!buffer '{0,1}' 12' 'layout(binding = 0) buffer B { uint n; };'
    pack 0 0 7 >expected
    exits 1 "$(program lab)" shader.comp --inspect --expect 0=expected --expect 1=expected
    has err 'undeclared\[1\] = 0, but 7 is expected; 1 of 3 values of binding 0'
    has err 'undeclared\[2\] = 0, but 7 is expected; 1 of 3 values of binding 1'
}

test_bad_requests_are_refused_before_the_run() {
    idle '//!buffer 0 8' '//!uniform 1 0'
    pack 0 >short
    pack 1 2 >whole
    for way in --headless --inspect; do
        refused 'has 4 bytes, but binding 0 has 8' lab shader.comp "$way" --expect 0=short
        refused '--print: this shader has no binding 2' lab shader.comp "$way" --print 2
    done
    refused '--expect: this shader has no binding 2' lab shader.comp --inspect --expect 2=whole
    refused 'only reads binding 0' lab shader.comp --inspect --print 1
    refused '--expect missing: No such file' lab shader.comp --inspect --expect 0=missing
    refused 'not a plain file' lab shader.comp --inspect --expect 0=.
    refused 'would replace whole' lab shader.comp --expect 0=whole --dump 0=./whole
    holds whole 1 2
    for text in x 32 0: 0:1: 0:-1 0:1:0 0:1:2:3 0:4294967296 1.5; do
        refused 'expected B\[:FIRST\[:COUNT\]\]' lab shader.comp --print "$text"
    done
    refused 'expected a number' lab shader.comp --tolerance nan
    refused 'both write to stdout' lab shader.comp --print 0 --raw
}
