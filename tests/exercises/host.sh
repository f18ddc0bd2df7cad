# shellcheck shell=bash
# Checks an answer to a host exercise: builds it with the spy, and runs it with validation on.
# Stage 02 checks its own transpose. A later stage must draw the picture that the lab draws.

# host_build ID FILE FOLDER. The Makefile's recipe holds a compile command, and then the libraries.
host_build() {
    local compile libraries source=$2
    { read -r compile && read -r libraries; } <"$TOOLS/exercise_spy.flags" || return 2
    grep -ohE '\bspy_(vk|glfw)[A-Za-z0-9]+' tests/exercises/spy/*.c | sort -u |
        sed 's/^spy_\(.*\)/#pragma redefine_extname \1 &/' >"$3/spied.h"
    if [[ $source == -* ]]; then source=./$source; fi
    # The answer's own folder may have no ../common, so its includes are also tried from the stage.
    if eval "$compile"' -O0 -Werror=implicit-function-declaration -Werror=int-conversion \
        -Werror=incompatible-pointer-types -include "$3/spied.h" -iquote "$(stage_of "$1")" \
        -o "$3/answer" -x c "$source" -x none "$TOOLS/exercise_spy.o" '"$libraries" \
        >"$3/compiler" 2>&1; then return; fi
    echo "It does not compile:"
    head -n 30 "$3/compiler"
    return 1
}

# host_run FOLDER SPY ARGUMENTS...: prints why the run failed, if it did.
host_run() {
    local status=0
    (cd "$1" && SPY=$2 ./answer --validate --timeout 10 ${DEVICE:+--device "$DEVICE"} "${@:3}"
        exit) >/dev/null 2>"$1/messages" || status=$?
    if [ $status -eq 0 ]; then return; fi
    if ! grep -q '^spy: ' "$1/messages"; then # it never reached the learner's part
        cat "$1/messages" >&2
        return 2
    fi
    if [ $status -eq 142 ]; then
        echo "endless loop: the program was stopped after 10 seconds."
    elif [ $status -gt 128 ]; then
        echo "The program crashed. Look for a pointer that is null, or an index out of bounds."
    else
        if grep -q '^validation: ' "$1/messages"; then echo "The validation layer objects:"; fi
        grep -vE '^(spy:|device:|wrote|reloaded) ' "$1/messages" |
            sed -E -f tests/breaks/shorten.sed -e 's/ \(https:[^)]*\)//' |
            fold -s -w 100
        if grep -q SYNC-HAZARD "$1/messages"; then
            echo "A hazard is two uses of the same memory that no barrier orders. The barrier's"
            echo "\`before\` must cover the earlier use, and its \`after\` the later one."
        fi
    fi
    return 1
}

transposes() {
    local size=$((33 + RANDOM % 60))x$((33 + RANDOM % 60))
    echo "Transposing $size$3"
    host_run "$1" "transpose $2" "$PWD/02_device/transpose_naive.comp" --size "$size"
}

# draws ID FOLDER SPY SHADER ARGUMENTS...: the answer runs live.comp, and must end up as SHADER.
draws() {
    local pictures=${PICTURES:?}/$1 status=0
    local view=(--size $((90 + RANDOM % 20))x$((50 + RANDOM % 20)) --zoom $((1 + RANDOM % 3))
        --center "0.$RANDOM" "0.${RANDOM}1")
    "$BIN/vklab" "$4" --headless --frames 1 --no-validate ${DEVICE:+--device "$DEVICE"} \
        "${view[@]}" --capture "$pictures/expected.png" >/dev/null 2>"$2/reference" &
    cp tests/exercises/framing.comp "$2/live.comp"
    echo "Drawing with ${view[*]}"
    host_run "$2" "$3" live.comp "${view[@]}" --capture got.png "${@:5}" || status=$?
    wait $! || { cat "$2/reference" >&2 && return 2; }
    if [ $status -ne 0 ]; then return $status; fi
    cp "$2/got.png" "$pictures/got.png"
    if [ "$(cksum <"$pictures/expected.png")" = "$(cksum <"$pictures/got.png")" ]; then return; fi
    echo "Wrong picture: compare $pictures/expected.png and got.png."
    return 1
}

# host_check ID FILE FOLDER
host_check() {
    host_build "$@" || return
    case $1 in
    memory-type)
        transposes "$3" types ', on a GPU with many memory types' &&
            transposes "$3" 'types uncached' ', on one with no cached type for buffers'
        ;;
    descriptor | barrier | read-back) transposes "$3" '' '' ;;
    transition | push-constants) draws "$1" "$3" '' tests/exercises/framing.comp ;;
    acquire-present)
        draws "$1" "$3" '' tests/exercises/framing.comp --frames 8 --exit-after-capture
        ;;
    retire)
        sed 's/BLUE = 1.0/BLUE = 0.0/' tests/exercises/framing.comp >"$3/new.comp"
        cp "$3/new.comp" "$3/saved.comp"
        draws "$1" "$3" editor "$3/new.comp" --headless --frames 10
        ;;
    esac
}
