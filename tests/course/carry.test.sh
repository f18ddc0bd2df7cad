# shellcheck shell=bash
# make carry-NN and make diff-NN, on a small course of four stages and on the real one.
# shellcheck source=tests/make/scratch.sh
. "$ROOT/tests/make/scratch.sh"

definition() { printf '%s\n' "// Gives $2." "static int $1(void)" '{' "    return $2;" '}' ''; }

# Each stage adds a function, and the third rewrites `second`. The third has no shader.
small_course() {
    copy_machinery .
    mkdir 01_a 02_b 03_c 04_d
    { definition first 1 && definition second 2 && definition last 9; } >01_a/main.c
    { definition in_b 3 && cat 01_a/main.c; } >02_b/main.c
    { definition in_c 4 && sed 's/return 2/return 20/' 02_b/main.c; } >03_c/main.c
    { definition in_d 5 && cat 03_c/main.c; } >04_d/main.c
    seq 20 | tee 01_a/shared.comp 02_b/shared.comp >04_d/shared.comp
    echo own >02_b/own.comp
    for stage in 0?_*; do echo "$stage" >"$stage/README.md"; done
    commit_all .
}

snapshot() { cat 0?_*/* >"$1"; }

test_an_edit_reaches_every_later_stage_and_no_earlier_one() {
    small_course
    replace 02_b/main.c 'return 1;' 'return 111;'
    replace 02_b/shared.comp 7 seven
    echo more >>02_b/README.md
    exits 0 make carry-02
    for stage in 03_c 04_d; do
        git show HEAD:$stage/main.c | sed 's/return 1;/return 111;/' | same - $stage/main.c
    done
    same 02_b/shared.comp 04_d/shared.comp
    git diff --exit-code 01_a 03_c/README.md
    [ ! -e 03_c/shared.comp ] || fail "a stage was given a shader that it did not have"
}

test_an_edit_reaches_copies_in_subfolders_and_no_mere_namesake() {
    small_course
    mkdir 02_b/parts 03_c/{'pièces à part',other} 04_d/parts
    seq 9 | tee 02_b/parts/part.glsl >04_d/parts/part.glsl
    cp 02_b/shared.comp '03_c/pièces à part'
    seq 21 >03_c/other/shared.comp
    commit_all .
    replace 02_b/parts/part.glsl 3 three
    replace 02_b/shared.comp 7 seven
    exits 0 make carry-02
    same 02_b/parts/part.glsl 04_d/parts/part.glsl
    same 02_b/shared.comp '03_c/pièces à part/shared.comp'
    same 02_b/shared.comp 04_d/shared.comp
    git diff --exit-code 03_c/other
}

test_twice_is_the_same_as_once_and_a_revised_edit_follows() {
    small_course
    definition added 6 >>01_a/main.c
    exits 0 make carry-01
    snapshot once
    exits 0 make carry-01
    rm -r .git/carry # nor does that depend on what it remembers
    exits 0 make carry-01
    snapshot twice
    same once twice

    git checkout -q 02_b 03_c 04_d
    exits 0 make carry-01
    replace 01_a/main.c 'return 6;' 'return 66;'
    exits 0 make carry-01
    snapshot revised
    sed 's/return 6;/return 66;/' once | same - revised
}

test_carries_from_two_stages_do_not_undo_each_other() {
    small_course
    replace 01_a/main.c 'return 1;' 'return 111;'
    exits 0 make carry-01
    replace 02_b/main.c 'return 9;' 'return 999;'
    exits 0 make carry-02 carry-01
    has 04_d/main.c 'return 111;'
    has 04_d/main.c 'return 999;'
}

test_a_later_stage_keeps_its_own_edits_to_itself() {
    small_course
    replace 01_a/main.c 'return 1;' 'return 111;'
    replace 03_c/main.c 'return 9;' 'return 999;'
    exits 0 make carry-01
    has 03_c/main.c 'return 111;'
    has 03_c/main.c 'return 999;'
    has 04_d/main.c 'return 111;'
    lacks 04_d/main.c 'return 999;'
}

test_a_conflict_stops_it_loses_nothing_and_can_be_settled() {
    small_course
    replace 01_a/main.c 'return 2;' 'return 222;'
    replace 03_c/main.c 'return 4;' 'return 444;'
    exits 2 make carry-01
    has err '^conflict in 03_c/main.c.*make carry-01'
    has 01_a/main.c 'return 222;'
    has 02_b/main.c 'return 222;'
    for kept in '^<<<<<<<' ' 222;' ' 20;' ' 444;'; do has 03_c/main.c "$kept"; done
    git diff --exit-code 04_d

    snapshot once
    exits 2 make carry-01
    snapshot twice
    same once twice

    sed '/^<<<<<<</,/^=======/d; /^>>>>>>>/d; s/222/2220/' 03_c/main.c >settled
    cp settled 03_c/main.c
    exits 0 make carry-01
    same settled 03_c/main.c
    has 04_d/main.c 'return 2220;'
}

test_a_conflict_can_be_settled_for_the_later_stage() {
    small_course
    replace 01_a/main.c 'return 2;' 'return 222;'
    exits 2 make carry-01
    git checkout -q 03_c/main.c
    exits 0 make carry-01
    has 02_b/main.c 'return 222;'
    git diff --exit-code 03_c 04_d
}

test_with_no_edits_no_git_or_no_such_stage_it_says_so() {
    small_course
    exits 0 make carry-01
    has out 'no uncommitted edits'
    exits 2 make carry-09
    has err 'no stage 09'
    rm -rf .git
    exits 2 make carry-01
    has err 'needs a git checkout'
}

test_an_edit_of_the_real_stage_01_reaches_stage_08() {
    copy_checkout .
    commit_all .
    replace 01_instance/main.c 'vkDestroyInstance(' '/* carried */ vkDestroyInstance('
    exits 0 make carry-01
    for source in 0?_*/main.c; do
        git show "HEAD:$source" | sed 's|vkDestroyInstance(|/* carried */ &|' | same - "$source"
    done
}

test_diff_names_each_hunks_function_then_the_new_files() {
    small_course
    exits 0 make diff-03
    grep '^@@' out | sed 's/.*@@ //' >names
    printf '%s\n' 'in_c()' 'second()' | same - names
    lacks out $'\e'
    exits 0 make diff-02
    [ "$(tail -n 1 out)" = 'new file: 02_b/own.comp' ] || fail "it ends with $(tail -n 1 out)"
    lacks out 'shared.comp|README'
    exits 0 make diff-01
    has out '^@@ .* first\(\), second\(\), last\(\)$'
}

test_diff_is_coloured_and_paged_on_a_terminal() {
    small_course
    PAGER='cat >paged' script -qec 'make diff-03' /dev/null
    has paged $'^\e\\[32m\\+    return 20;'
    has paged $'^\e\\[31m-    return 2;'
}

test_a_dropped_section_goes_in_one_piece() {
    exits 0 make -C "$ROOT" diff-03
    sed -n '/^-.. ---- The transpose/,/^-    return status;/p' out >section
    has section '^-static bool transpose_check'
    lacks section '^[ +]'
}

test_diff_shows_the_lesson_then_shaders_then_the_plumbing() {
    copy_machinery .
    mkdir -p 05_hot_reload 06_nbody/parts
    local divider='// ==== Plumbing ===='
    { definition lesson 1 && echo "$divider" && definition parse 2; } >05_hot_reload/main.c
    { definition added 3 && sed 's/return 2/return 20/' 05_hot_reload/main.c; } >06_nbody/main.c
    echo 'the step' >06_nbody/galaxy.comp
    echo 'the bodies' >06_nbody/bodies.glsl
    echo 'not shown' >06_nbody/parts/part.glsl
    exits 0 make diff-06
    grep -E '^(@@|[-+].*return|the |not |==== The rest|new file)' out | cut -d : -f 1 >order
    printf '%s\n' '@@ -1,3 +1,9 @@ added()' '+    return 3;' 'the step' 'the bodies' \
        '==== The rest is plumbing' '@@ -8,6 +14,6 @@ parse()' '-    return 2;' '+    return 20;' \
        'new file' | same - order
    has out '^new file: 06_nbody/parts/part.glsl$'
}

test_each_real_diff_shows_one_or_two_shaders_in_full() {
    local shaders shader
    for stage in "$ROOT"/0[2-8]_*; do
        stage=${stage##*/}
        exits 0 make -C "$ROOT" "diff-${stage%%_*}"
        shaders=$(sed -n "/^==== The rest/q; s|^==== \($stage/[^:]*\):.*|\1|p" out)
        [[ $(wc -w <<<"$shaders") -eq 1 || $(wc -w <<<"$shaders") -eq 2 ]] || fail "$shaders"
        for shader in $shaders; do
            [[ $(cat out) == *"$(cat "$ROOT/$shader")"* ]] || fail "$shader is not whole"
        done
    done
}

# The two halves make one patch, whose hunks have no context from across the divider.
test_each_real_diff_turns_a_stage_into_the_next() {
    copy_checkout .
    cp 01_instance/main.c grown.c
    for stage in 0[2-8]_*; do
        exits 0 make "diff-${stage%%_*}"
        awk '/^@@/ { inside = 1 } $0 == "" { inside = 0 } inside' out >hunks
        exits 0 patch --fuzz=3 grown.c hunks
        lacks out offset
        same grown.c "$stage/main.c"
    done
}
