# shellcheck shell=bash
# Checks that a copy of the lab (built, installed or in stage 08) finds the files that come with it.

# runs_every_part PROGRAM. The words are 1 to 5, and the sort's key turns them round.
runs_every_part() {
    cat >parts.comp <<'END'
#version 460
#include <random.glsl>
#include <push.glsl>
//!buffer 0 4
//!buffer 1 20
//!buffer 2 20
//!const REDUCE_LENGTH 5
//!const SORT_LENGTH 5
//!const SORT_KEYS 6
#define REDUCE_FROM 1
#define REDUCE_TO 0
layout(binding = 1) buffer Words { uint words[]; };
layout(binding = 2) buffer Sorted { uint sorted[]; };
uint sort_key(uint i) { return 5 - words[i]; }
void sort_place(uint i, uint slot) { sorted[slot] = words[i]; }
//!pass fill 1 repeat 5
#ifdef PASS_FILL
void main()
{
    uvec4 stream = random_stream(uvec2(0), push.round);
    words[push.round] = push.round + uint(ceil(random4(stream).x));
}
#endif
#include <reduce.glsl>
#include <sort.glsl>
END
    exits 0 "$1" parts.comp --validate --headless --frames 1 --dump 0=sum --dump 2=sorted
    lacks err '^validation|warning'
    od -An -v -tu4 sum sorted | xargs >found
    has found '^15 5 4 3 2 1$'
}

# hears_much_printing PROGRAM: this is more than a layer keeps unless it finds debug_layer.txt.
hears_much_printing() {
    printf '%s\n' '#version 460' '#extension GL_EXT_debug_printf : require' '//!pass all 200' \
        'void main() { debugPrintfEXT("%u", gl_GlobalInvocationID.x); }' >prints.comp
    exits 0 "$1" prints.comp --headless --frames 1 --size 8x8 --debug print
    sed -n 's/^prints\.comp:4: //p' err | sort -n | same - <(seq 0 199)
}
