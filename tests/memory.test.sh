# shellcheck shell=bash
# A long run does not grow. The validation layer and ASan's quarantine, which do, are turned off.
# shellcheck source=tests/headless.sh
. "$ROOT/tests/headless.sh"
export ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0

resident_kib() { echo $(($(ps -o rss= -p "$RUN"))); }

# grows_little BEFORE: a new lavapipe adds a mebibyte twice early in a run, and then stays level.
grows_little() {
    local after
    after=$(resident_kib)
    echo "from $1 KiB to $after KiB"
    [ $((after - $1)) -lt 3072 ] || fail "it grew by $((after - $1)) KiB"
}

frames() {
    start "$@" --no-validate --frames 20000
    leap 1000
    local before
    before=$(resident_kib)
    leap 10000
    grows_little "$before"
    interrupt
}
test_flat_over_10000_frames() {
    shader "$(marks 0)" >shader.comp
    frames 04 shader.comp
    frames 08 "$ROOT/tests/shaders/tally.comp" --raw
}

# saves N: each has 32 KiB of text and, in stage 08, a buffer of a new size. One in five follows a
# failed save.
saves() {
    local save padding
    printf -v padding '//%32768s' ''
    for ((save = 0; save < $1; save++)); do
        if ((save % 5 == 0)); then
            shader "$padding" 'void main() { misspelt; }' >shader.comp
            step
        fi
        shader "$padding" "${BUFFER:+$BUFFER$((65536 + FRAME))}" "// $FRAME" "$MAIN" >shader.comp
        step
    done
}

reloading() {
    MAIN=$(marks 0) BUFFER=
    if [ "$1" = 08 ]; then BUFFER='//!buffer 1 '; fi
    shader "$MAIN" >shader.comp
    start "$1" shader.comp --no-validate
    saves 50
    local before
    before=$(resident_kib)
    saves 500
    grows_little "$before"
    interrupt
    [ "$(grep -c '^reloaded' run.err)" -eq 550 ] || fail "not every save was taken up"
}
test_flat_over_500_reloads() { in_stages reloading 05 08; }
