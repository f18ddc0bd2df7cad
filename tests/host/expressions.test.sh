# shellcheck shell=bash
# The compiler recurses once for each operator. No expression may overflow its stack.
# shellcheck source=tests/host/headless.sh
. "$ROOT/tests/host/headless.sh"

# repeated N TEXT: all on one line.
repeated() { copies "$1" "$2" | tr -d '\n'; }

# unused EXPRESSION: a function that holds it. The compiler walks it, but no driver has to.
unused() { lines "int unused(int a) { return $1; }"; }

# counter LINE...: a shader that counts its frames.
counter() {
    shader '//!buffer 1 4' '//!pass add 1' "$@" 'layout(binding = 1) buffer Tally { uint runs; };' \
        'void main() { runs++; }'
}

test_14000_terms_give_their_sum() {
    shader "$(marks 0 "float((1$(repeated 13999 +1) + imageSize(target).x) % 251)")" \
        "$(unused "a$(repeated 13999 +a)")" >shader.comp
    exits 0 "$(program 08)" shader.comp --no-validate --headless --size 8x8 --capture sum.png
    reds sum.png $((14008 % 251))
}

limit() {
    shader "$(marks 0)" >shader.comp
    start "$1" shader.comp --no-validate
    shader "$(unused "a$(repeated 31000 +a)")" "$(marks 0)" >shader.comp
    refuses 'shader\.comp:3: .*over 30000 operators; split'
    shader "#define TEN $(repeated 10 +a)" "#define THOUSAND $(repeated 100 'TEN ')" \
        "$(unused "a $(repeated 31 'THOUSAND ')")" "$(marks 0)" >shader.comp
    refuses 'shader\.comp:5: .*operators'
    shader "$(unused "a$(repeated 29990 +a)")" "$(marks 0)" >shader.comp
    reloads
    interrupt
}
test_up_to_the_limit_and_past_it() { in_stages limit 05 08; }

# The comma operator nests as any other does, but the items of a table do not.
test_comma_counts_except_in_a_table() {
    shader "void unused(int a) { a$(repeated 31000 ,a); }" "$(marks 0)" >shader.comp
    refused 'over 30000 operators' 08 shader.comp --headless
    shader "const int A[] = {$(repeated 16000 -1,) 5};" \
        "const int B[] = int[]($(repeated 16000 -1,) 6);" \
        "$(marks 0 'A[16000] * B[16000]')" >shader.comp
    exits 0 "$(program 08)" shader.comp --no-validate --headless --size 8x8 --capture table.png
    reds table.png 30
}

test_condition_that_nests_without_end() {
    shader "#if $(repeated 1500000 '(')" '#endif' "$(marks 0)" >shader.comp
    refused 'has an #if of over 100000 characters' 08 shader.comp --headless
}

test_run_goes_on_after_such_a_save() {
    counter >shader.comp
    start 08 shader.comp --no-validate --dump 1=runs
    counter "$(unused "a$(repeated 14000 +a)")" >shader.comp
    reloads
    counter "$(unused "a$(repeated 31000 +a)")" >shader.comp
    refuses 'over 30000 operators'
    interrupt
    holds runs $((FRAME + 1))
}

test_shadertoy_file_too() {
    lines "$(unused "a$(repeated 14000 +a)")" \
        'void mainImage(out vec4 color, vec2 at) { color = vec4(1); }' >toy.frag
    start 08 toy.frag --no-validate
    unused "a$(repeated 31000 +a)" | sed s/unused/longer/ >>toy.frag
    refuses 'toy\.frag:3: .*over 30000 operators'
}
