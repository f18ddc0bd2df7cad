# shellcheck shell=bash
# The exercises' files agree with each other, and `make learn` keeps progress and answers.
# `prove` tries every exercise; that takes minutes, so it is a step of CI of its own.

export ANSWERS="$PWD/mes réponses" PICTURES=$PWD/pictures

exercise() { "$ROOT/tests/exercises/run" "$@"; }
make_there() { (cd "$ROOT" && make "$@"); }

test_there_are_28_kernels_and_8_hosts_in_the_order_of_the_stages() {
    exits 0 exercise list
    awk '{ print $2 }' out | sort -c
    cut -d ' ' -f 1 out | sort >listed
    printf '%s\n' "$ROOT"/0[1-8]_*/exercises/* | sed 's|.*/||' >files
    [ "$(grep -c '\.comp$' files) $(grep -c '\.patch$' files)" = '28 8' ] || fail "$(cat files)"
    cut -d . -f 1 files | sort | same - listed
    [ ! -e "$ANSWERS" ] || fail "listing made the learner's folder"
}

test_each_has_a_starter_a_hint_a_solution_a_mistake_and_a_place_on_its_page() {
    local id stage mistakes=$ROOT/tests/exercises/mistakes.txt
    # shellcheck source=tests/exercises/catalog.sh
    . "$ROOT/tests/exercises/catalog.sh"
    ln -s "$ROOT"/{tests,0[1-8]_*} .
    while read -r id stage _; do
        starter "$id" >text
        has text TODO
        solution "$id" >text
        lacks text TODO
        hint "$id" >text
        has text '^[^ ].{40}'
        has "$mistakes" "^$id starter\$"
        [ "$(grep -c "^$id " "$mistakes")" -ge 2 ] || fail "$id has no mistake"
        sed -n '/^## Exercises/,/^## /p' "$stage"_*/README.md >section
        has section "[[\`]${id}[]\`]"
    done < <(catalog)
}

test_starters_are_short_and_have_no_directive_before_stage_07() {
    local starter lines
    for starter in "$ROOT"/0[1-8]_*/exercises/*.comp; do
        lines=$(wc -l <"$starter")
        ((lines >= 10 && lines <= 40)) || fail "$starter has $lines lines"
    done
    for starter in "$ROOT"/0[1-6]_*/exercises/*.comp; do lacks "$starter" '//!|#include'; done
}

test_a_patch_outlives_edits_elsewhere_and_says_when_it_is_stale() {
    printf '%s\n' 'Why.' '' '--- a' '+++ b' '@@ -1,2 +1,1 @@' '-two' '-three' '+gap' >hole.patch
    printf '%s\n' zero two one two three four >main.c
    exits 0 awk -f "$ROOT/tests/exercises/apply.awk" hole.patch main.c
    printf '%s\n' '// Why.' '' zero two one gap four | same - out
    printf '%s\n' two three >>main.c
    exits 1 awk -f "$ROOT/tests/exercises/apply.awk" hole.patch main.c
    has err 'in 2 places'
}

test_make_prints_a_solution_and_nothing_else() {
    exits 0 make_there solution-halo
    same out "$ROOT/tests/exercises/solutions/halo.comp"
    exits 0 make_there solution-retire
    same out "$ROOT/05_hot_reload/main.c"
    for target in hint solution exercise; do
        exits 2 make_there "$target-ma"
        has err 'no exercise called ma: .make exercises'
    done
    exits 2 exercise check map "$PWD/absent.comp"
    has err 'cannot read the answer'
}

start_learning() {
    "$ROOT/tests/exercises/run" learn >"$1" 2>&1 &
    learner=$!
    at_exit "kill $learner 2>/dev/null"
}

test_learn_checks_each_save_moves_on_and_resumes_without_losing_an_answer() {
    local learner
    start_learning first
    eventually has first '^Edit .*/map.comp \(TODO at line [0-9]+\)'
    has first '0 of 36 solved'
    has first '^Square each element'
    same "$ANSWERS/map.comp" "$ROOT/02_device/exercises/map.comp"
    exercise solution map >saved && mv saved "$ANSWERS/map.comp"
    eventually has first '^Edit .*/zip.comp'
    has first '^\[#\.{35}\] 1 of 36 solved'
    echo 'half a thought' >>"$ANSWERS/zip.comp"
    eventually has first 'zip.comp:[0-9]+: error'
    lacks first 'CHECKER|checker_'
    kill "$learner" && wait "$learner"
    cp -R "$ANSWERS" before

    start_learning second
    eventually has second '^Edit .*/zip.comp'
    lacks second 'map'
    diff -r before "$ANSWERS"
    exits 0 exercise list
    has out '^map +02 +solved'
    has out '^zip +02 +started'
    echo '// changed' >>"$ANSWERS/map.comp"
    exits 0 exercise list
    has out '^map +02 +started'
    rm "$ANSWERS/zip.comp"
    eventually same "$ANSWERS/zip.comp" "$ROOT/02_device/exercises/zip.comp"
}

test_a_host_exercise_fails_and_passes_with_no_display() {
    unset DISPLAY WAYLAND_DISPLAY
    exits 1 exercise check acquire-present
    has out 'no semaphore'
    exercise solution acquire-present >"$ANSWERS/acquire-present.c"
    exits 0 exercise check acquire-present
    sed -i '20i nonsense' "$ANSWERS/acquire-present.c"
    exits 1 exercise check acquire-present
    has out 'mes réponses/acquire-present.c:2[0-9]:'
}

test_a_missing_driver_is_not_called_a_wrong_answer() {
    export VK_ICD_FILENAMES=none VK_DRIVER_FILES=none
    exits 2 exercise check map
    has err 'no Vulkan driver'
}
